#include <stdint.h>
#include <stdio.h>
#include <unistd.h>
extern char __executable_start[], etext[], edata[], end[], __data_start[] __attribute__((weak));
int data = 1, bss;
#define LE(a, b) printf("%s <= %s: %d\n", #a, #b, le((uintptr_t)(a), (uintptr_t)(b)))
static int le(volatile uintptr_t a, volatile uintptr_t b)
{
	return a <= b;
}
int main(void)
{
	LE(__executable_start, main);
	LE(main, etext);
	LE(puts, etext);
	LE(etext, &data);
	LE(&data + 1, edata);
	LE(edata, &bss);
	LE(&bss + 1, end);
	LE(end, sbrk(0));
	/* Read every page, as a conservative garbage collector does. */
	for (uintptr_t p = (uintptr_t)(__data_start ? __data_start : (char *)&data);
	     p < (uintptr_t)end; p += 4096)
		(void)*(volatile char *)p;
	return 0;
}
