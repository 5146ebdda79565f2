extern int extra(void) __attribute__((weak));
int try_extra(void)
{
	return extra ? extra() : -1;
}
