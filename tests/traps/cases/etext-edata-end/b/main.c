#include <stdio.h>
int end = 3, edata[1 << 18];
const char *etext = "mine";
int main(void)
{
	printf("%d %d %s\n", end, edata[5], etext);
	return 0;
}
