#include <stdint.h>
#include <stdio.h>
char odd[5] = "odd", z[7], line[64] __attribute__((aligned(64))) = "line";
int main(void)
{
	volatile uintptr_t p = (uintptr_t)line;
	printf("%s %d %s %d\n", odd, z[6], line, (int)(p % 64));
	return 0;
}
