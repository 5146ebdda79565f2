/* What the generated makefile's targets do. */
#include "base/file.h"
#include "capture/made.h"
#include "cli/bsd.h"
#include "manifest/manifest.h"
#include "pipeline/pipeline.h"

#include <string.h>
#include <unistd.h>

/* The compiler and its flags reach the programs' makefiles by way of the config. */
static void define(struct arena *arena, struct words *make_args, const char *definition)
{
	const char *name = arena_copy(arena, definition, strcspn(definition, "=+:?"));

	if (!TEXT_IS(name, "CC", "CXX", "CFLAGS", "LDFLAGS", "MAKE"))
		words_add(arena, make_args, definition);
	else
		setenv(name, strchr(definition, '=') + 1, true);
}

bool bsd_inherit(struct arena *arena, struct bsd_request *request)
{
	const char *text = getenv("MAKEFLAGS");
	struct words flags = words_split(arena, text ? text : ""), make_args = {};

	VEC_EACH (definition, &request->options.make_args)
		define(arena, &make_args,
		       strchr(*definition, '=') ? *definition
		                                : arena_printf(arena, "%s=1", *definition));
	VEC_EACH (word, &flags) {
		/* GNU make runs its one-letter flags together, first and with no dash. */
		bool letters = word == flags.items && **word != '-' && !strchr(*word, '=');

		if (letters ? strpbrk(*word, "nqt") != nullptr : TEXT_IS(*word, "-n", "-q", "-t"))
			return false;
		if (strcmp(*word, "-D") == 0 && word + 1 < flags.items + flags.count)
			words_add(arena, &make_args, arena_printf(arena, "-D%s", *++word));
		else if (!strchr("-.", **word) && strchr(*word, '='))
			define(arena, &make_args, *word);
	}
	request->options.make_args = make_args;
	return true;
}

bool bsd_build(struct arena *arena, struct diag *diag, const struct bsd_request *request,
               const struct config *config)
{
	struct pipeline_options options = { .output = request->binary };

	options.work = pipeline_open_work(arena, diag, options.output, nullptr);
	const struct capture *capture =
		options.work ? capture_run(arena, diag, config, options.work, 0) : nullptr;
	return capture && (strcmp(request->step, "objs") == 0 ||
	                   pipeline_crunch(arena, diag, config, capture, &options));
}

bool bsd_clean(struct arena *arena, struct diag *diag, const struct bsd_request *request)
{
	const char *binary = request->binary, *work = arena_printf(arena, "%s.work", binary);

	if (manifest_read(arena, &(struct diag){}, binary) && unlink(binary) != 0)
		return diag_error(diag, IN_FILE(binary), "cannot remove: %m");
	if (!file_is_regular(path_join(arena, work, "lock")))
		return true;
	work = pipeline_open_work(arena, diag, binary, work);
	return work && made_remove_all(arena, diag, work) && file_remove_tree(diag, work);
}
