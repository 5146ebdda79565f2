#include <stdio.h>
int first;
__attribute__((constructor)) static void announce(void)
{
	puts("first");
}
