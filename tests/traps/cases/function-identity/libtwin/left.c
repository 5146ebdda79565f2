int left(void)
{
	return 1;
}
int (*left_address(void))(void)
{
	return left;
}
