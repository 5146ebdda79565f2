#include <stdio.h>
int calc(int), helper(void);
int main(void)
{
	printf("a %d\n", calc(helper()));
	return 0;
}
