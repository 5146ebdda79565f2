#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <stdio.h>
int main(void)
{
	puts(program_invocation_short_name);
	errno = ENOENT;
	err(3, "open");
}
