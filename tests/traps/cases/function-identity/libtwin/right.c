int right(void)
{
	return 1;
}
