#include <stdio.h>
__attribute__((constructor)) static void c(int argc, char **argv)
{
	argv[0] = "a";
}
int main(int argc, char **argv)
{
	printf("b as %s\n", argv[0]);
	return 0;
}
