__attribute__((weak)) const char *hook(void)
{
	return "default";
}
__attribute__((weak)) int width = 80;
const char *run(int *w)
{
	*w = width;
	return hook();
}
