int value(void)
{
	return 10;
}
__attribute__((visibility("hidden"))) double hid = 2.5;
const char work[] = "text";
__asm__(".globl limit\n.set limit, 200");
