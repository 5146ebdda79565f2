#include <stdio.h>
int main(void)
{
	puts("I am [");
	return 1;
}
