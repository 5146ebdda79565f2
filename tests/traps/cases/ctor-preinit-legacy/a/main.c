#include <stdio.h>
#define ENTRY(sec, f)                                                                              \
	static void f(void)                                                                        \
	{                                                                                          \
		puts(#f);                                                                          \
	}                                                                                          \
	__attribute__((section(sec), used, aligned(8))) static void (*f##_p)(void) = f
ENTRY(".preinit_array", preinit);
ENTRY(".ctors", old_ctor);
ENTRY(".ctors.65335", old_ctor_200);
ENTRY(".dtors", old_dtor);
__attribute__((constructor(150))) static void c150(void)
{
	puts("ctor_150");
}
__attribute__((constructor(250))) static void c250(void)
{
	puts("ctor_250");
}
void in_init(void)
{
	puts("init");
}
void in_fini(void)
{
	puts("fini");
}
__asm__(".pushsection .init,\"ax\"\ncall in_init\n.popsection\n"
        ".pushsection .fini,\"ax\"\ncall in_fini\n.popsection");
int main(void)
{
	puts("main");
	return 0;
}
