#include <stdio.h>
int yywrap(void);
int main(void)
{
	puts("b main");
	return yywrap();
}
