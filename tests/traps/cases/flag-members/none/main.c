#include <stdio.h>
int main(void)
{
	return puts("none") < 0;
}
