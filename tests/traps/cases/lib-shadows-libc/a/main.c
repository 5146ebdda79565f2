#include <stdio.h>
#include <stdlib.h>
int main(void)
{
	printf("%d\n", rand());
	return 0;
}
