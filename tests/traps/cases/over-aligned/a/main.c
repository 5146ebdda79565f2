#include <stdint.h>
#include <stdio.h>
char d[3] __attribute__((aligned(65536))) = "d";
char z[3] __attribute__((aligned(2 << 20)));
const char r[3] __attribute__((aligned(16384))) = "r";
__attribute__((aligned(8192))) int f(void)
{
	return 1;
}
static int off(uintptr_t p, uintptr_t n)
{
	volatile uintptr_t v = p;
	return v % n;
}
int main(void)
{
	printf("%d %d %d %d %s %s\n", off((uintptr_t)d, 65536), off((uintptr_t)z, 2 << 20),
	       off((uintptr_t)r, 16384), off((uintptr_t)f, 8192), d, r);
	return 0;
}
