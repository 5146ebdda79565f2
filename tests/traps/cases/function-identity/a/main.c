#include <stdio.h>
int left(void), right(void), (*left_address(void))(void);
int own(void)
{
	return 1;
}
int (*volatile p[])(void) = { left, right, own };
int main(void)
{
	printf("%d %d %d\n", p[0] == p[1], p[0] == p[2], p[0] == left_address());
	return 0;
}
