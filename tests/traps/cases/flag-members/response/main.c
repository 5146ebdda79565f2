#include <stdio.h>
int main(void)
{
	return puts("response") < 0;
}
