#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
	int r = rand();
	printf("%d %.4f\n", r, cbrt(r));
	return 0;
}
