extern int optind;
int getopt(int, char *const *, const char *);
void warnx(const char *, ...);
int parse(void)
{
	char *v[] = { "p", "-x", 0 };
	int c = getopt(2, v, "x");
	warnx("parsed");
	return c * 100 + optind;
}
