int pick(void);
int twice(void)
{
	return 2 * pick();
}
