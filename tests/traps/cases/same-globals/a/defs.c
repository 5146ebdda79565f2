int value = 1;
__attribute__((visibility("hidden"))) int hid = 2;
int work(void)
{
	return ++value;
}
int work_alias(void) __attribute__((alias("work")));
__asm__(".globl limit\n.set limit, 100");
