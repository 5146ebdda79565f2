int __real_pick(void);
int __wrap_pick(void)
{
	return 10 + __real_pick();
}
