#include <stdio.h>
extern int value, hid;
extern char limit[];
int work(void), work_alias(void);
static char *volatile limit_p = limit;
int main(void)
{
	printf("a %d %d %d %d %ld\n", value, hid, work(), work_alias(), (long)limit_p);
	return 3;
}
