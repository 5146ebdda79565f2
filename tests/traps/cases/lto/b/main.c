#include <stdio.h>
int calc(int), helper(void);
int main(void)
{
	printf("b %d\n", calc(helper()));
	return 0;
}
