#include <stdio.h>
int parse(void);
int optind = 50, error = 3;
int getopt(int c, char *const *v, const char *o)
{
	optind++;
	return 1;
}
void warnx(const char *f, ...)
{
	printf("own warnx: %s\n", f);
}
int main(void)
{
	int r = parse();
	printf("%d %d %d\n", r, optind, error);
	return 0;
}
