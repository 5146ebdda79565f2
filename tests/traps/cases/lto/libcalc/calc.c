int calc(int n)
{
	return n * 2;
}
