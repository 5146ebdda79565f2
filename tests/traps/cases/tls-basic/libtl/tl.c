__thread int depth = 10;
int deeper(void)
{
	return ++depth;
}
