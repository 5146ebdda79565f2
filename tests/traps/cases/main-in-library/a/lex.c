#include <stdio.h>
int yywrap(void);
int yylex(void)
{
	puts("a lexer");
	return yywrap() + 1;
}
