static void token(void)
{
}
void (*right(void))(void)
{
	return token;
}
