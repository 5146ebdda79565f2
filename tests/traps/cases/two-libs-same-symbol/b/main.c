#include <stdio.h>
const char *which(void);
int main(void)
{
	puts(which());
	return 0;
}
