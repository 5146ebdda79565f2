/* crunchgen record: saves the link lines of a build that the user runs. */
#include "build/package/watch.h"
#include "cli/command.h"

#include <getopt.h>

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	struct words command = {};
	const char *output = nullptr;

	for (int flag; (flag = getopt(argc, argv, "+o:q")) != -1;) {
		if (flag == 'o')
			output = optarg;
		else if (flag == 'q')
			diag->quiet = true;
		else
			return STATUS_USAGE;
	}
	if (!output || !*output || optind == argc)
		return STATUS_USAGE;
	words_add_list(region, &command, (const char *const *)argv + optind);
	int status = watch_command(region, diag, output, &command);
	/* make fails with 2, which main would take for a mistake in our own arguments. */
	if (status == STATUS_USAGE) {
		region_free(region);
		exit(status);
	}
	return status < 0 ? STATUS_FAILED : status;
}

const struct command command_record = {
	.name = "record",
	.synopsis = "[-q] -o FILE -- COMMAND...",
	.summary = "save the link lines of a build that you run yourself",
	.help = "Runs the command, and adds each program that it links to FILE, for a config's\n"
		"'links FILE' line. The exit status is the command's.\n"
		"\n"
		"  -o FILE        the link record; links already in it stay unless repeated\n"
		"  -q             no warnings\n"
		"\n"
		"Example:\n"
		"  crunchgen record -o tools.links -- make -j8\n"
		"  printf 'links tools.links\\nprogs foo bar\\n' >box.conf\n"
		"  crunchgen build box.conf\n",
	.run = run,
};
