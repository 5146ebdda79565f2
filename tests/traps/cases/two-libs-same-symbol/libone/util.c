const char *which(void)
{
	return "one";
}
