#include <bsd/stdlib.h>
#include <err.h>
#include <stdio.h>
int main(void)
{
	setprogname("/x/renamed");
	puts(getprogname());
	warnx("hello");
	return 0;
}
