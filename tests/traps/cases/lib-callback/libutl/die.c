#include <stdio.h>
extern const char *program_name;
void usage(int);
void die(void)
{
	printf("%s: bad arguments\n", program_name);
	usage(2);
}
