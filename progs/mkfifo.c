#include "lib/mode.h"

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "m:(mode)", "[-m MODE] FILE...");
	operands_expect(argv, 1, INT_MAX);
	for (mode_t mode = mode_option(0666); *argv; argv++)
		if (mkfifo(*argv, mode))
			fail_on(*argv);
	return finish();
}
