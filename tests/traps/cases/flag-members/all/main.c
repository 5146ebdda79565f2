#include <stdio.h>
int main(void)
{
	return puts("all") < 0;
}
