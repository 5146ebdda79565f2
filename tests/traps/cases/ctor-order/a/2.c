#include <stdio.h>
__attribute__((constructor(200))) static void c200(void)
{
	puts("a ctor 200");
}
__attribute__((constructor)) static void c(void)
{
	puts("a ctor 2.c");
}
__attribute__((destructor(200))) static void d200(void)
{
	printf("a dtor 200, no newline");
}
__attribute__((destructor)) static void d(void)
{
	puts("a dtor 2.c");
}
