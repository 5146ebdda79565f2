#include <stdio.h>
#include <stdlib.h>
void die(void);
const char *program_name = "beta";
void usage(int s)
{
	puts("usage: beta file");
	exit(s + 1);
}
int main(void)
{
	die();
}
