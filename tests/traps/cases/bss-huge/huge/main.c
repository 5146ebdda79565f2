#include <stdio.h>
char area[256 << 20];
int main(int argc, char **argv)
{
	area[argc] = 1;
	printf("%d %d\n", area[1], area[sizeof area - argc]);
	return 0;
}
