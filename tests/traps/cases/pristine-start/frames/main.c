#include <execinfo.h>
#include <stdio.h>
int main(void)
{
	void *v[32];
	printf("%d frames\n", backtrace(v, 32));
	return 0;
}
