#include <stdio.h>
__attribute__((target_clones("avx2", "default"))) int scale(int n)
{
	return n * 7;
}
int main(int argc, char **argv)
{
	printf("b %d\n", scale(argc));
	return 0;
}
