/* crunchgen bench: hands over to the crunchbench that is installed beside it. */
#include "base/file.h"
#include "cli/command.h"

#include <unistd.h>

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	const char *tool = path_join(region, path_of_tools(region), "crunchbench");

	if (argc < 2)
		return STATUS_USAGE;
	argv[0] = (char *)tool;
	execv(tool, argv);
	diag_error(diag, IN_FILE(tool), "cannot run: %m");
	return STATUS_FAILED;
}

const struct command command_bench = {
	.name = "bench",
	.synopsis = "[OPTION...] CONF",
	.summary = "time the programs crunched, separate static and dynamic",
	.help = "Runs crunchbench with the same arguments: see 'crunchbench --help'.\n\n"
		"Example:\n"
		"  crunchgen bench --peer busybox=/bin/busybox rescue.conf\n",
	.run = run,
};
