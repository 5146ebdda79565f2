/* crunchgen image: an initramfs or a root tarball around a binary. */
#include "cli/command.h"
#include "cli/mode.h"
#include "deploy/image/image.h"

#include <getopt.h>

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "output", 1, nullptr, 'o' }, { "add", 1, nullptr, 'a' },
		{ "tree", 0, nullptr, 't' },   { "mode", 1, nullptr, 'm' },
		{ "quiet", 0, nullptr, 'q' },  {},
	};
	struct image_options options = {};

	for (int flag; (flag = getopt_long(argc, argv, "o:a:tm:q", longs, nullptr)) != -1;) {
		if (flag == 'o')
			options.output = optarg;
		else if (flag == 'a')
			words_add(region, &options.additions, optarg);
		else if (flag == 't')
			options.tree = true;
		else if (flag == 'q')
			diag->quiet = true;
		else if (flag != 'm' || !mode_parse(diag, optarg, &options.mode))
			return STATUS_USAGE;
	}
	if (!options.output || argc - optind != 1)
		return STATUS_USAGE;
	options.binary = argv[optind];
	return image_run(region, diag, &options) ? STATUS_OK : STATUS_FAILED;
}

const struct command command_image = {
	.name = "image",
	.synopsis = "[-qt] [-a SOURCE[:PATH]]... [-m MODE] -o FILE BINARY",
	.summary = "write a bootable initramfs or a root tarball",
	.help = "The image holds /rescue, /bin/sh, /dev/console, the mount points and an /init\n"
		"that runs /etc/rc if there is one. Its files belong to root, and are dated\n"
		"SOURCE_DATE_EPOCH or else 0. No privilege is needed, and BINARY is never run.\n\n"
		"  -o, --output FILE        NAME.cpio is an initramfs, NAME.tar a root tarball;\n"
		"                           a further .gz, .xz or .zst compresses it\n"
		"  -a, --add SOURCE[:PATH]  add a file, or a folder's contents, at PATH or in /\n"
		"  -t, --tree               put the names in /bin, /sbin and so on, not /rescue\n"
		"  -m, --mode MODE          the binary's octal mode; by default 755\n"
		"  -q, --quiet              no progress and no warnings\n"
		"\nExamples:\n"
		"  crunchgen image -o initramfs.cpio.zst --add rc:/etc/rc rescue\n"
		"  crunchgen image --tree -o root.tar rescue && docker import root.tar rescue\n",
	.run = run,
};
