#include "lib/prog.h"

int main(int argc, char **argv)
{
	char *shell[] = { getenv("SHELL"), "-i", NULL };

	(void)argc;
	failure_status = 125;
	argv = options_parse(argv, "+", "NEW_ROOT [COMMAND [ARGUMENT...]]");
	operands_expect(argv, 1, INT_MAX);
	if (chroot(*argv) || chdir("/"))
		die_on(*argv);
	if (!shell[0] || access(shell[0], X_OK))
		shell[0] = "/bin/sh";
	become(argv[1] ? argv + 1 : shell);
}
