const char *which(void)
{
	return "two";
}
