#include <stdio.h>
extern int extra(void) __attribute__((weak));
int try_extra(void);
int main(void)
{
	printf("b %d %d\n", extra ? extra() : -1, try_extra());
	return 0;
}
