#include "build/capture/makefile.h"

#include "base/file.h"
#include "build/capture/compile.h"
#include "build/capture/made.h"
#include "build/capture/make_run.h"
#include "build/package/journal.h"
#include "build/package/notes.h"
#include "config/sources.h"

#include <string.h>
#include <unistd.h>

enum { MAX_MAKEFILE_BYTES = 64 << 20 };

bool makefile_is_needed(const struct capture_context *context, const struct origin *origin)
{
	if (origin->kind == ORIGIN_OBJECTS && origin->makefile)
		VEC_EACH (object, &origin->objects) {
			const char *real = path_join(
				context->region,
				path_real(context->region, path_folder(context->region, *object)),
				path_base(*object));

			if (text_ends_with(real, ".o") &&
			    (!file_is_regular(real) ||
			     made_by_us(context->region, context->work, real)))
				return true;
		}
	return origin->kind == ORIGIN_MAKEFILE;
}

/* Of objpaths, the makefile is asked for those that lie with the first. */
static const char *take_objpaths(struct make_run *run)
{
	struct region *region = run->context->region;
	const char *objdir = path_folder(region, run->origin->objects.items[0]);

	VEC_EACH (object, &run->origin->objects)
		if (text_ends_with(*object, ".o") &&
		    strcmp(path_folder(region, *object), objdir) == 0)
			words_add(region, &run->names, path_base(*object));
	return objdir;
}

static const char *named_objdir(struct make_run *run)
{
	struct region *region = run->context->region;
	const struct config *config = run->context->config;
	const struct config_options *options = &config->options;
	struct words folders = locate_object_folders(region, config, run->origin->folder);

	if (run->origin->kind == ORIGIN_OBJECTS)
		return take_objpaths(run);
	words_add_all(region, &run->names, &run->program->objs);
	if (run->program->objdir)
		return run->program->objdir;
	const char *under_prefix = folders.items[0];
	if (options->under_prefix || (options->object_prefix && file_is_folder(under_prefix)))
		return under_prefix;
	const char *below_source = options->object_folder ? path_join(region, run->origin->folder,
	                                                              options->object_folder)
	                                                  : nullptr;
	if (below_source && file_is_folder(below_source))
		return below_source;
	VEC_EACH (folder, &folders)
		if (options->prebuilt && file_is_folder(*folder))
			return *folder;
	return nullptr;
}

/* Out of the source folder, BSD make puts whole paths into commands, with no quoting. */
static bool is_plain(const char *path)
{
	return !strpbrk(path, " \t\n!\"#$&'()*:;<=>?[\\]`{|}");
}

static bool choose_objdir(struct make_run *run, enum make_kind language)
{
	struct region *region = run->context->region;
	const char *objdir = named_objdir(run);

	if (objdir) {
		bool by_prefix = run->context->config->options.under_prefix &&
		                 !run->program->objdir && run->origin->kind == ORIGIN_MAKEFILE;

		run->objdir_kind = by_prefix ? OBJDIR_SHARED : OBJDIR_NAMED;
	} else if (language == MAKE_BSD && strstr(run->text, "<bsd.") &&
	           is_plain(run->origin->folder) && is_plain(run->folder)) {
		run->objdir_kind = OBJDIR_PRIVATE;
		objdir = path_join(region, run->folder, "obj");
	} else {
		run->objdir_kind = OBJDIR_SHARED;
		objdir = run->origin->folder;
	}
	if (!run->context->config->options.prebuilt &&
	    !file_make_folders(region, run->context->diag, objdir))
		return false;
	run->objdir = path_real(region, objdir);
	return true;
}

/* Objects left in the user's folders stay fit for the makefile's own link, which may be PIE. */
static struct words choose_flags(const struct make_run *run, bool unwinding)
{
	struct region *region = run->context->region;
	struct words all = toolchain_crunch_flags(region, run->objdir, unwinding), flags = {};

	VEC_EACH (flag, &all)
		if (run->objdir_kind == OBJDIR_PRIVATE || strcmp(*flag, "-fno-pie") != 0)
			words_add(region, &flags, *flag);
	words_add(region, &flags,
	          region_printf(region, "-ffile-prefix-map=%s=.", run->origin->folder));
	return flags;
}

/* Our flags go before the makefile's own, and the config's after them. */
static bool prepare_recorder(struct make_run *run, const struct words *flags)
{
	struct capture_context *context = run->context;
	struct region *region = context->region;
	const char *bin = path_join(region, run->folder, "bin");

	if (strchr(bin, ':')) {
		diag_error(context->diag, IN_FILE(context->work),
		           "makefiles cannot be run from a work folder with ':' in its path");
		diag_note(context->diag, "choose another with --work DIR");
		return false;
	}
	notes_add(region, &run->settings, SETTING_MODE, "objects");
	notes_add_all(region, &run->settings, SETTING_CC, &context->toolchain->cc);
	notes_add_all(region, &run->settings, SETTING_CXX, &context->toolchain->cxx);
	notes_add_all(region, &run->settings, SETTING_BEFORE, flags);
	notes_add_all(region, &run->settings, SETTING_AFTER, &context->config->cflags);
	unlink(path_join(region, run->folder, "journal"));
	return journal_prepare(region, context->diag, run->folder, &run->settings) &&
	       file_make_folders(region, context->diag, bin) &&
	       file_symlink(context->diag, "../recorder", path_join(region, bin, RECORDER_CC)) &&
	       file_symlink(context->diag, "../recorder", path_join(region, bin, RECORDER_CXX));
}

struct make_run *makefile_add(struct capture_context *context, struct makefiles *makefiles,
                              const struct config_program *program, const struct origin *origin)
{
	struct region *region = context->region;
	struct make_run *run = REGION_NEW(region, struct make_run);

	*run = (struct make_run){ .context = context, .program = program, .origin = origin };
	run->text = file_read(region, origin->makefile, MAX_MAKEFILE_BYTES, nullptr);
	if (!run->text) {
		diag_error(context->diag, program->place, "cannot read %s: %m", origin->makefile);
		return nullptr;
	}
	enum make_kind language = make_tool_needed(run->text);
	struct words sources = sources_in(region, origin->folder);

	run->tool = make_tool_find(context, &makefiles->tools, program->place, origin->makefile,
	                           language);
	run->folder = context_folder(context, "make", program->name);
	if (!run->tool || !run->folder ||
	    !toolchain_require(context->diag, program->place, context->toolchain) ||
	    !choose_objdir(run, language))
		return nullptr;
	struct words flags =
		choose_flags(run, context->has_cxx || compile_has_cxx(&sources) ||
	                                  strstr(run->text, ".cc") || strstr(run->text, ".cpp"));
	bool known = context->config->options.prebuilt && run->names.count;
	if (!prepare_recorder(run, &flags) || !(known || make_run_probe(run)))
		return nullptr;
	VEC_PUSH(region, &makefiles->runs, run);
	return run;
}

static bool reaches_outside(const struct make_run *run)
{
	VEC_EACH (name, &run->names)
		if (**name == '/' || (run->objdir_kind != OBJDIR_PRIVATE && strstr(*name, "../")))
			return true;
	return false;
}

/* Builds that may write the same file run one after another. */
bool makefile_build_all(struct capture_context *context, const struct makefiles *makefiles)
{
	struct map last_of_chain = {};
	VEC(struct make_run *) heads = {};
	bool tangled = false;

	VEC_EACH (run, &makefiles->runs)
		tangled |= reaches_outside(*run);
	VEC_EACH (run, &makefiles->runs) {
		bool apart = (*run)->objdir_kind == OBJDIR_PRIVATE && !reaches_outside(*run);
		const char *chain = tangled && !apart ? "" : (*run)->objdir;
		struct make_run *last = map_get(&last_of_chain, chain);

		if (last)
			last->next = *run;
		else
			VEC_PUSH(context->region, &heads, *run);
		map_put(context->region, &last_of_chain, chain, *run);
	}
	VEC_EACH (head, &heads)
		if (!make_run_build(*head))
			return false;
	return true;
}

const struct words *makefile_objects(const struct make_run *run)
{
	return &run->results;
}

bool makefile_used_cxx(const struct make_run *run)
{
	return file_is_regular(path_join(run->context->region, run->folder, CXX_USED));
}
