int yylex(void);
int main(void)
{
	return yylex();
}
