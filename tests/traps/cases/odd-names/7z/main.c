#include <stdio.h>
int main(void)
{
	puts("I am 7z");
	return 5;
}
