#include "cli/crunchide.h"

#include "base/file.h"
#include "base/words.h"
#include "elf/hide.h"

#include <ctype.h>
#include <getopt.h>
#include <string.h>

enum { MAX_KEEP_BYTES = 256 << 20 };

static bool read_keep_file(struct region *region, struct diag *diag, const char *path,
                           struct map *keep)
{
	size_t size;
	char *rest = file_read(region, path, MAX_KEEP_BYTES, &size);

	if (!rest)
		return diag_error(diag, IN_FILE(path), "cannot read the symbols to keep: %m");
	if (strlen(rest) != size)
		return diag_error(diag, IN_FILE(path),
		                  "not a list of symbols: it holds a NUL byte");
	rest += text_mark_length(rest);
	while (rest) {
		char *name = strsep(&rest, "\r\n"), *end = name + strlen(name);

		while (end > name && isspace((unsigned char)end[-1]))
			*--end = '\0';
		map_put(region, keep, name + strspn(name, " \t"), "");
	}
	return true;
}

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	struct hide_options options = {};
	bool verbose = false;

	for (int flag; (flag = getopt(argc, argv, "f:hk:Mv")) != -1;) {
		if (flag == '?')
			return STATUS_USAGE;
		if (flag == 'f' && !read_keep_file(region, diag, optarg, &options.keep))
			return STATUS_FAILED;
		if (flag == 'k')
			map_put(region, &options.keep, optarg, "");
		options.rename |= flag == 'M';
		verbose |= flag == 'v';
	}
	if (optind == argc)
		return STATUS_USAGE;
	for (int i = optind; i < argc; i++) {
		struct region *scratch = region_new();

		if (hide_symbols(scratch, diag, argv[i], &options) && verbose)
			fprintf(stderr, "%s is an ELF object\n", argv[i]);
		region_free(scratch);
	}
	return diag->errors ? STATUS_FAILED : STATUS_OK;
}

const struct command crunchide_command = {
	.name = "crunchide",
	.synopsis = "[-Mv] [-k SYMBOL] [-f FILE] OBJECT...",
	.help = "Hides every global definition in each object, except those named.\n\n"
		"  -k SYMBOL      keep this symbol visible; may be repeated\n"
		"  -f FILE        keep the symbols in this file, one on each line\n"
		"  -M             hide by renaming, instead of making symbols local\n"
		"  -v             name each object once it is done\n\n"
		"Example:\n"
		"  ld -r -o cat.lo cat.o util.o && crunchide -k cat_main cat.lo\n",
	.run = run,
};
