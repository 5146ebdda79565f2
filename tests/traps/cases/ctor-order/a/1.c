#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void early(void)
{
	puts("a atexit from ctor");
}
static void late(void)
{
	puts("a atexit from main");
}
__attribute__((constructor(300))) static void c300(void)
{
	puts("a ctor 300");
	atexit(early);
}
__attribute__((constructor)) static void c(void)
{
	puts("a ctor 1.c");
}
__attribute__((destructor(300))) static void d300(void)
{
	puts("a dtor 300");
}
__attribute__((destructor)) static void d(void)
{
	puts("a dtor 1.c");
	if (write(1, "a unbuffered\n", 13) < 0)
		_exit(9);
}
int main(void)
{
	atexit(late);
	puts("a main");
	return 5;
}
