#include <stdio.h>
int main(void)
{
	puts("I am a-b");
	return 2;
}
