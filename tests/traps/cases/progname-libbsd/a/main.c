#include <bsd/err.h>
#include <bsd/stdlib.h>
#include <errno.h>
#include <stdio.h>
int main(void)
{
	puts(getprogname());
	errc(2, EPERM, "denied");
}
