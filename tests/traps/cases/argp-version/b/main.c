#include <argp.h>
const char *argp_program_version = "b 2.0";
int main(void)
{
	char *v[] = { "b", "--version", 0 };
	return argp_parse(0, 2, v, 0, 0, 0);
}
