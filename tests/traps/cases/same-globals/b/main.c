#include <stdio.h>
extern const char work[];
extern char limit[];
extern double hid;
int value(void);
static char *volatile limit_p = limit;
int main(void)
{
	printf("b %d %g %s %ld\n", value(), hid, work, (long)limit_p);
	return 4;
}
