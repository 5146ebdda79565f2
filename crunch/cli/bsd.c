#include "cli/bsd.h"

#include "base/file.h"
#include "build/capture/locate.h"

#include <string.h>

static bool name_outputs(struct region *region, struct diag *diag, struct bsd_request *request,
                         const struct config *config)
{
	if (!request->binary)
		request->binary = config->name;
	if (!request->makefile && !request->step)
		request->makefile = region_printf(region, "%s.mk", config->name);
	if (!request->c_file && !request->step)
		request->c_file = region_printf(region, "%s.c", config->name);
	const char *outputs[] = { request->binary, request->makefile, request->c_file };
	const char *header = request->options.header;

	for (size_t i = 0; i < (request->step ? 1 : COUNT_OF(outputs)); i++) {
		const char *path = outputs[i];
		bool clashes = !*path_base(path) || file_is_folder(path) ||
		               config_has_file(config, path) || (header && path_same(path, header));

		for (size_t j = 0; j < i; j++)
			clashes |= strcmp(path, outputs[j]) == 0;
		if (clashes) {
			diag_error(diag, IN_FILE(path),
			           "this output is also a folder, an input or another output");
			diag_note(diag, "name another with -%c FILE", "emc"[i]);
			return false;
		}
		/* NAME.c may well be the source of NAME. Ours and BSD's both say who wrote them. */
		if (i && !output_may_replace(diag, path,
		                             i == 1 ? "generated makefile" : "generated C file",
		                             file_is_regular(path) &&
		                                     file_contains(region, path, "by crunchgen"),
		                             nullptr))
			return false;
	}
	return true;
}

/* Packages are only built by make, so a program that may be in one passes. */
static bool check_programs(struct region *region, struct diag *diag,
                           const struct bsd_request *request, const struct config *config)
{
	unsigned errors = diag->errors;

	VEC_EACH (program, &config->programs) {
		struct origin origin = locate_program(region, diag, config, program);

		if (!origin.kind && !config->packages.count && !config->links.count)
			locate_report(region, diag, config, program);
	}
	if (request->options.header && !file_is_regular(request->options.header))
		diag_error(diag, IN_FILE(request->options.header), "there is no such makefile");
	return diag->errors == errors;
}

static bool serve(struct region *region, struct diag *diag, struct bsd_request *request)
{
	if (request->step && !bsd_inherit(region, request))
		return true;
	if (request->step && request->binary && strcmp(request->step, "clean") == 0)
		return bsd_clean(region, diag, request);
	request->options.insistent = !request->step;
	const struct config *config =
		config_read_with(region, diag, request->config_path, &request->options);
	if (!config)
		return false;
	if (request->list) {
		VEC_EACH (name, &config->listed)
			puts(*name);
		return true;
	}
	if (!name_outputs(region, diag, request, config))
		return false;
	if (request->step)
		return strcmp(request->step, "clean") == 0
		               ? bsd_clean(region, diag, request)
		               : bsd_build(region, diag, request, config);
	if (!check_programs(region, diag, request, config) ||
	    !bsd_write_files(region, diag, request, config))
		return false;
	fprintf(stderr, "Run \"make -f %s\" to build the crunched binary.\n",
	        text_quote(region, request->makefile));
	return true;
}

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	struct bsd_request request = {};

	if (!bsd_read_flags(region, diag, argc, argv, &request))
		return STATUS_USAGE;
	return serve(region, diag, &request) ? STATUS_OK : STATUS_FAILED;
}

const struct command bsd_command = {
	.name = "crunchgen",
	.synopsis = "[-floq] [-c FILE] [-e FILE] [-m FILE] [BSD OPTION...] CONF",
	.help = "With no command, crunchgen is BSD's: it writes NAME.mk and NAME.c for "
		"NAME.conf.\n\n"
		"  -c, -e, -m FILE  the C file, the binary and the makefile\n"
		"  -l               list the names and stop\n"
		"  -q               no progress and no warnings\n"
		"  -h FILE          a makefile to read before all others\n"
		"  -o               build each program's objects under the prefix\n"
		"  -p DIR           that prefix; by default $MAKEOBJDIRPREFIX or /usr/obj\n"
		"  -O NAME          build them in this folder below each source folder, if it "
		"exists\n"
		"  -D DIR           the base of relative source folders\n"
		"  -L DIR           a folder to search for libraries\n"
		"  -V NAME[=VALUE]  a variable for each program's makefile\n"
		"  -v TEXT          a line for each program's makefile\n"
		"  -f, -E, -M       accepted; they are never needed\n"
		"  --dialect NAME   the meaning of -h, -o, -O and -p: freebsd, netbsd or openbsd\n",
	.run = run,
};
