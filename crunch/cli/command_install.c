/* crunchgen install: a binary and a link for each of its names. */
#include "cli/command.h"
#include "cli/mode.h"
#include "deploy/install/install.h"

#include <getopt.h>

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "symlinks", 0, nullptr, 's' },
		{ "hard-links", 0, nullptr, 'H' },
		{ "tree", 0, nullptr, 't' },
		{ "flat", 0, nullptr, 'F' },
		{ "dry-run", 0, nullptr, 'n' },
		{ "force", 0, nullptr, 'f' },
		{ "mode", 1, nullptr, 'm' },
		{ "verbose", 0, nullptr, 'v' },
		{},
	};
	struct install_options options = {};

	for (int flag; (flag = getopt_long(argc, argv, "stnfm:v", longs, nullptr)) != -1;) {
		if (flag == 's' || flag == 'H')
			options.symlinks = flag == 's';
		else if (flag == 't' || flag == 'F')
			options.tree = flag == 't';
		else if (flag == 'f')
			options.force = true;
		else if (flag == 'n')
			options.dry_run = true, options.log = stdout;
		else if (flag == 'v')
			options.log = stdout;
		else if (flag != 'm' || !mode_parse(diag, optarg, &options.mode))
			return STATUS_USAGE;
	}
	if (argc - optind != 2 || !*argv[optind + 1])
		return STATUS_USAGE;
	options.binary = argv[optind];
	options.folder = argv[optind + 1];
	return install_run(region, diag, &options) ? STATUS_OK : STATUS_FAILED;
}

const struct command command_install = {
	.name = "install",
	.synopsis = "[-fnstv] [-m MODE] BINARY DIR",
	.summary = "put a crunched binary and a link for each name in a folder",
	.help = "Copies BINARY into DIR under its own name, links each of its names to it, and\n"
		"removes the names that only an earlier build had. BINARY is never run.\n\n"
		"  --hard-links     make hard links; the default\n"
		"  -s, --symlinks   make relative symlinks\n"
		"  --flat           put every name in DIR itself; the default\n"
		"  -t, --tree       put each name in its own folder, such as DIR/bin or DIR/sbin\n"
		"  -n, --dry-run    print the changes and make none\n"
		"  -v, --verbose    print the changes\n"
		"  -f, --force      replace files that do not belong to this binary\n"
		"  -m, --mode MODE  the binary's octal mode; by default 755\n"
		"\nExamples:\n"
		"  crunchgen install rescue /rescue\n"
		"  crunchgen install --tree --symlinks box staging\n",
	.run = run,
};
