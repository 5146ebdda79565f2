#include <stdio.h>
#include <stdlib.h>
void die(void);
const char *program_name = "alpha";
void usage(int s)
{
	puts("usage: alpha");
	exit(s);
}
int main(void)
{
	die();
}
