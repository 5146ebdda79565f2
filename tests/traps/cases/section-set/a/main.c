#include <stdio.h>
extern const int __start_cmds[], __stop_cmds[];
__attribute__((section("cmds"), used)) static const int e = 1;
int main(void)
{
	for (const int *p = __start_cmds; p < __stop_cmds; p++)
		printf("%d\n", *p);
	return 0;
}
