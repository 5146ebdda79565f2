#include <stdio.h>
extern char limit[];
extern int middle;
int run(void);
int table[] = { 5, 6 };
static char *volatile value = limit;
int one(void)
{
	return 1;
}
int two(void)
{
	return 2;
}
int show(void)
{
	return printf("%ld %d %d\n", (long)value, run(), middle);
}
