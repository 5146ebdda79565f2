int yywrap(void)
{
	return 1;
}
