#include <stdio.h>
int try_extra(void);
int extra(void)
{
	return 42;
}
int main(void)
{
	printf("a %d\n", try_extra());
	return 0;
}
