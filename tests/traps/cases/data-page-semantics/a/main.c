#include <stdio.h>
#include <sys/mman.h>
volatile char d[4096] __attribute__((aligned(4096))) = { 11 },
		      z[4096] __attribute__((aligned(4096)));
int main(void)
{
	d[0] = z[0] = 99;
	madvise((void *)d, sizeof d, MADV_DONTNEED);
	madvise((void *)z, sizeof z, MADV_DONTNEED);
	printf("%d %d\n", d[0], z[0]);
	return 0;
}
