#include <argp.h>
const char *argp_program_version = "a 1.0";
int main(void)
{
	char *v[] = { "a", "--version", 0 };
	return argp_parse(0, 2, v, 0, 0, 0);
}
