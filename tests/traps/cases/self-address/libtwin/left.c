static void token(void)
{
}
void (*left(void))(void)
{
	return token;
}
