#include <stdio.h>
int main(void)
{
	puts("I am a_b");
	return 4;
}
