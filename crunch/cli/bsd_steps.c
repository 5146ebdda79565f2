/* What the generated makefile's targets do. */
#include "base/file.h"
#include "build/capture/made.h"
#include "cli/bsd.h"
#include "cli/passes.h"
#include "cli/work.h"
#include "deploy/manifest/manifest.h"

#include <string.h>
#include <unistd.h>

/* The compiler and its flags reach the programs' makefiles by way of the config. */
static void define(struct region *region, struct words *make_args, const char *definition)
{
	const char *name = region_copy(region, definition, strcspn(definition, "=+:?"));

	if (!TEXT_IS(name, "CC", "CXX", "CFLAGS", "LDFLAGS", "MAKE"))
		words_add(region, make_args, definition);
	else
		setenv(name, strchr(definition, '=') + 1, true);
}

bool bsd_inherit(struct region *region, struct bsd_request *request)
{
	const char *text = getenv("MAKEFLAGS");
	struct words flags = words_split(region, text ? text : ""), make_args = {};

	VEC_EACH (definition, &request->options.make_args)
		define(region, &make_args,
		       strchr(*definition, '=') ? *definition
		                                : region_printf(region, "%s=1", *definition));
	VEC_EACH (word, &flags) {
		/* GNU make runs its one-letter flags together, first and with no dash. */
		bool letters = word == flags.items && **word != '-' && !strchr(*word, '=');

		if (letters ? strpbrk(*word, "nqt") != nullptr : TEXT_IS(*word, "-n", "-q", "-t"))
			return false;
		if (strcmp(*word, "-D") == 0 && word + 1 < flags.items + flags.count)
			words_add(region, &make_args, region_printf(region, "-D%s", *++word));
		else if (!strchr("-.", **word) && strchr(*word, '='))
			define(region, &make_args, *word);
	}
	request->options.make_args = make_args;
	return true;
}

bool bsd_build(struct region *region, struct diag *diag, const struct bsd_request *request,
               const struct config *config)
{
	struct job job = { .options = { .output = request->binary,
		                        .work = work_open(region, diag, request->binary, nullptr) },
		           .config = config };

	return job.options.work && passes_capture(region, diag, &job) &&
	       (strcmp(request->step, "objs") == 0 || passes_link(region, diag, &job));
}

bool bsd_clean(struct region *region, struct diag *diag, const struct bsd_request *request)
{
	const char *binary = request->binary, *work = region_printf(region, "%s.work", binary);

	if (manifest_read(region, &(struct diag){}, binary) && unlink(binary) != 0)
		return diag_error(diag, IN_FILE(binary), "cannot remove: %m");
	if (!file_is_regular(path_join(region, work, "lock")))
		return true;
	work = work_open(region, diag, binary, work);
	return work && made_remove_all(region, diag, work) && file_remove_tree(diag, work);
}
