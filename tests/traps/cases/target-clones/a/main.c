#include <stdio.h>
__attribute__((target_clones("avx2", "default"))) int scale(int n)
{
	return n * 3;
}
int (*volatile ptr)(int) = scale;
int main(int argc, char **argv)
{
	printf("a %d %d\n", scale(argc), ptr(2));
	return 0;
}
