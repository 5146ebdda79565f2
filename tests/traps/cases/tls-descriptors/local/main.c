#include <stdio.h>

static __thread int a = 3, b[40] = { 5 };

int main(int argc, char **argv)
{
	a += argc;
	b[argc] = argv[0] != 0;
	return printf("%d %d %d\n", a, b[0], b[1]) < 0;
}
