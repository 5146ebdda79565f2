#include <stdio.h>
char area[1100 << 20];
int main(int argc, char **argv)
{
	printf("a %d\n", area[argc] + ++area[sizeof area - 1]);
	return 0;
}
