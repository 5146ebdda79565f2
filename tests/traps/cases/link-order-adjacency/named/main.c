#include <stdio.h>
extern int first[], last[];
int *volatile from = first, *volatile to = last;
int main(void)
{
	for (int *p = from; p < to; p++)
		printf("%d\n", *p);
	return 0;
}
