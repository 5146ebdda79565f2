#include "base/file.h"
#include "cli/bsd.h"

#include <getopt.h>
#include <string.h>

#define SHARED_FLAGS "c:D:Ee:fL:lMm:qV:v:"

static const struct {
	const char *name, *flags;
} dialects[] = {
	[DIALECT_FREEBSD] = { "freebsd", SHARED_FLAGS "h:oO:p:" },
	[DIALECT_NETBSD] = { "netbsd", SHARED_FLAGS "oOp" },
	[DIALECT_OPENBSD] = { "openbsd", SHARED_FLAGS "O:" },
};

enum { FLAG_DIALECT = 256, FLAG_STEP };

/* The dialect decides how the other flags parse, so it is found first. */
static bool find_dialect(struct diag *diag, char **argv, enum config_dialect *dialect)
{
	for (; *argv && strcmp(*argv, "--") != 0; argv++) {
		const char *name =
			strcmp(*argv, "--dialect") == 0 ? argv[1] : text_after(*argv, "--dialect=");
		size_t i = 0;

		if (!name)
			continue;
		while (i < COUNT_OF(dialects) && strcasecmp(name, dialects[i].name) != 0)
			i++;
		if (i == COUNT_OF(dialects))
			return diag_error(diag, NOWHERE,
			                  "no dialect '%s'; choose freebsd, netbsd or openbsd",
			                  name);
		*dialect = (enum config_dialect)i;
	}
	return true;
}

/* Takes a flag that the steps need too. False if it is none of those. */
static bool take_build_flag(struct region *region, struct config_options *options, int flag,
                            const char *argument)
{
	switch (flag) {
	case 'D':
		options->top = argument;
		return true;
	case 'h':
		options->header = argument;
		return true;
	case 'L':
		words_add(region, &options->lib_folders, argument);
		return true;
	case 'O':
		options->object_folder = argument;
		return true;
	case 'o':
		options->under_prefix = options->dialect == DIALECT_FREEBSD;
		options->prebuilt = options->dialect == DIALECT_NETBSD;
		return true;
	case 'p':
		options->object_prefix = argument;
		return true;
	case 'V':
		words_add(region, &options->make_args, argument);
		return true;
	case 'v':
		words_add(region, &options->make_lines, argument);
		return true;
	default:
		return flag == 'q';
	}
}

static bool take_flag(struct region *region, struct diag *diag, struct bsd_request *request,
                      int flag, const char *argument)
{
	if (flag == 'p' && !argument)
		return diag_error(diag, NOWHERE,
		                  "-p asks for a static PIE, which cannot be crunched");
	if (take_build_flag(region, &request->options, flag, argument))
		WORDS_ADD(region, &request->repeated, region_printf(region, "-%c", flag), argument);
	else if (flag == 'c')
		request->c_file = argument;
	else if (flag == 'e')
		request->binary = argument;
	else if (flag == 'm')
		request->makefile = argument;
	else if (flag == FLAG_STEP)
		request->step = argument;
	/* That leaves -f, with no cache to skip, and -E and -M, with no symbols to hide. */
	request->list |= flag == 'l';
	diag->quiet |= flag == 'q';
	return flag != '?';
}

bool bsd_read_flags(struct region *region, struct diag *diag, int argc, char **argv,
                    struct bsd_request *request)
{
	static const struct option long_options[] = { { "dialect", 1, nullptr, FLAG_DIALECT },
		                                      { "step", 1, nullptr, FLAG_STEP },
		                                      {} };
	enum config_dialect *dialect = &request->options.dialect;
	const char *prefix = getenv("MAKEOBJDIRPREFIX");

	if (!find_dialect(diag, argv, dialect))
		return false;
	if (*dialect != DIALECT_FREEBSD)
		WORDS_ADD(region, &request->repeated, "--dialect", dialects[*dialect].name);
	for (int flag; optarg = nullptr, (flag = getopt_long(argc, argv, dialects[*dialect].flags,
	                                                     long_options, nullptr)) != -1;)
		if (!take_flag(region, diag, request, flag, optarg))
			return false;
	/* FreeBSD fixes the prefix when it writes the makefile. */
	if (request->options.under_prefix && !request->options.object_prefix && prefix && *prefix)
		take_flag(region, diag, request, 'p', prefix);
	request->config_path = argv[optind];
	return optind == argc - 1 &&
	       (!request->step || TEXT_IS(request->step, "objs", "exe", "clean"));
}
