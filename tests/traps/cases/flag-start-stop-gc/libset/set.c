#define IN(name) __attribute__((section(name), used))

IN("set") static const volatile int named = 1;
extern const int __start_set[], __stop_set[];

int count(void)
{
	return (int)(__stop_set - __start_set) * named;
}
