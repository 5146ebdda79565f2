#include <stdio.h>
extern int __start_cmds[], __stop_cmds[];
__attribute__((section("cmds"), used)) static int e = 30;
int main(void)
{
	for (int *p = __start_cmds; p < __stop_cmds; p++)
		printf("%d\n", ++*p);
	return 0;
}
