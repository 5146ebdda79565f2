#include <stdio.h>
int choice = 2, resolved;
static int one(void)
{
	return 1;
}
static int two(void)
{
	return 2;
}
static int (*resolve(void))(void)
{
	long r;
	/* libc is not ready yet: write(1, ...) directly. */
	__asm__ volatile("syscall"
	                 : "=a"(r)
	                 : "0"(1L), "D"(1L), "S"("resolver\n"), "d"(9L)
	                 : "rcx", "r11", "memory");
	resolved++;
	return choice == 2 ? two : one;
}
int pick(void) __attribute__((ifunc("resolve")));
/* Never called by name, so its IRELATIVE relocation patches .data itself. */
int by_pointer(void) __attribute__((ifunc("resolve")));
int (*volatile ptr)(void) = by_pointer;
int main(void)
{
	int v = pick();
	printf("a %d %d %d\n", v, ptr(), resolved);
	return 0;
}
