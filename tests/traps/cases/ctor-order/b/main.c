#include <stdio.h>
#include <stdlib.h>
/* Exits before main; the destructor still runs. */
__attribute__((constructor)) static void c(void)
{
	puts("b ctor");
	exit(6);
}
__attribute__((destructor)) static void d(void)
{
	puts("b dtor");
}
int main(void)
{
	puts("b main");
	return 0;
}
