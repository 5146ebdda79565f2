const char *getprogname(void)
{
	return "fixed";
}
