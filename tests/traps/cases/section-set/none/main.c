#include <stdio.h>
extern int __start_cmds[] __attribute__((weak));
int main(void)
{
	printf("%d\n", __start_cmds != 0);
	return 0;
}
