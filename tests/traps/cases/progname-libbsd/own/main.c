#include <stdio.h>
const char *getprogname(void);
int main(void)
{
	puts(getprogname());
	return 0;
}
