#include <stdio.h>
int second;
__attribute__((constructor)) static void announce(void)
{
	puts("second");
}
