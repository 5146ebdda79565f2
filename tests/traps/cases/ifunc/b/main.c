#include <stdio.h>
long canary[4] = { 11, 22, 33, 44 }, zeros[4];
__attribute__((target_clones("avx2", "default"))) int pick(int n)
{
	return n * 3;
}
int main(int argc, char **argv)
{
	printf("b %d %ld %ld\n", pick(argc), canary[0] + canary[1], zeros[0] + zeros[1]);
	return 0;
}
