#include <stdio.h>
int left(void);
int own(void)
{
	return 1;
}
const int k1[] = { 1, 2 }, k2[] = { 1, 2 };
int (*volatile p[])(void) = { left, own };
const int *volatile k[] = { k1, k2 };
int main(void)
{
	printf("%d %d\n", p[0] == p[1], k[0] == k[1]);
	return 0;
}
