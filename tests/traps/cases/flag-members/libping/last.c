int last(void)
{
	return 5;
}
