int last(void);
int pong(void)
{
	return last() + 2;
}
