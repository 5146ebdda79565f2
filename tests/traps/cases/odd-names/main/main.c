#include <stdio.h>
int main(void)
{
	puts("I am main");
	return 6;
}
