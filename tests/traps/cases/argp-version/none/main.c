#include <argp.h>
int main(void)
{
	char *v[] = { "none", "--version", 0 };
	return argp_parse(0, 2, v, 0, 0, 0);
}
