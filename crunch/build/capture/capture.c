/* Finds each program, builds what needs building in one pool of jobs, and writes the lines. */
#include "build/capture/capture.h"

#include "base/file.h"
#include "build/capture/compile.h"
#include "build/capture/keep.h"
#include "build/capture/library.h"
#include "build/capture/line.h"
#include "build/capture/makefile.h"

enum { MAX_MISSING_SHOWN = 20 };

struct program_build {
	const struct config_program *program;
	struct origin origin;
	const struct link_line *link; /* if it comes from a package */
	const struct make_run *make;  /* if its makefile is run */
	struct words objects, lib;
	const char *kept; /* the archive of its kept symbols */
	bool cxx;
};

struct state {
	struct capture_context context;
	VEC(struct program_build) builds;
	struct libraries libraries;
	struct makefiles makefiles;
	struct words libs, kept;
};

static bool find_origin(struct capture_context *context, const struct packages *packages,
                        struct program_build *build)
{
	struct region *region = context->region;
	const struct config_program *program = build->program;
	bool open = build->origin.kind ? build->origin.yields : !program->srcdir || program->from;

	if (open && package_offers(packages, program)) {
		build->origin = (struct origin){};
		build->link = package_find(region, context->diag, packages, program);
		return build->link != nullptr;
	}
	if (build->origin.kind)
		return true;
	locate_report(region, context->diag, context->config, program);
	package_note_candidates(region, context->diag, packages, program->name);
	return false;
}

static bool locate_all(struct state *state, const struct packages *packages)
{
	struct capture_context *context = &state->context;
	struct region *region = context->region;
	const struct config *config = context->config;
	size_t missing = 0;

	VEC_EACH (program, &config->programs) {
		struct program_build build = {
			program, .origin = locate_program(region, context->diag, config, program)
		};

		if (!find_origin(context, packages, &build) && ++missing == MAX_MISSING_SHOWN)
			return diag_error(context->diag, IN_FILE(config->path), "too many errors");
		VEC_PUSH(region, &state->builds, build);
	}
	return !missing;
}

static bool find_libraries(struct state *state)
{
	struct capture_context *context = &state->context;
	const struct config *config = context->config;
	unsigned errors = context->diag->errors;
	bool shared_cxx = false;

	state->libs = library_replace(context, &state->libraries, IN_FILE(config->path),
	                              &config->libs, &shared_cxx);
	VEC_EACH (build, &state->builds) {
		build->cxx = shared_cxx || compile_has_cxx(&build->origin.sources);
		build->lib = library_replace(context, &state->libraries, build->program->place,
		                             &build->program->lib, &build->cxx);
		context->has_cxx |= build->cxx || words_contain(&build->lib, "-lstdc++");
	}
	context->has_cxx |= words_contain(&state->libs, "-lstdc++");
	return context->diag->errors == errors;
}

static bool queue_program(struct state *state, struct program_build *build)
{
	struct capture_context *context = &state->context;
	const struct config_program *program = build->program;

	if (build->origin.kind == ORIGIN_SOURCES) {
		struct source_set set = { program->place, build->origin.root, build->origin.sources,
			                  context_folder(context, "objects", program->name),
			                  build->cxx || words_contain(&build->lib, "-lstdc++") ||
			                          words_contain(&state->libs, "-lstdc++") };

		return compile_sources(context, &set, &build->objects);
	}
	if (!makefile_is_needed(context, &build->origin))
		return true;
	build->make = makefile_add(context, &state->makefiles, program, &build->origin);
	return build->make != nullptr;
}

static bool build_all(struct state *state)
{
	struct capture_context *context = &state->context;

	if (!library_compile_all(context, &state->libraries))
		return false;
	VEC_EACH (build, &state->builds)
		if (!queue_program(state, build))
			return false;
	if (!jobs_run(context->jobs))
		return false;
	library_archive_all(context, &state->libraries);
	if (!makefile_build_all(context, &state->makefiles) || !jobs_run(context->jobs))
		return false;
	VEC_EACH (build, &state->builds) {
		words_add_all(context->region, &build->objects,
		              build->origin.kind == ORIGIN_MAKEFILE ? makefile_objects(build->make)
		                                                    : &build->origin.objects);
		build->cxx |= build->make && makefile_used_cxx(build->make);
	}
	return true;
}

static bool keep_all(struct state *state)
{
	struct capture_context *context = &state->context;

	VEC_EACH (build, &state->builds) {
		struct words inputs = {};

		if (!build->program->keep.count)
			continue;
		if (build->link)
			return diag_error(context->diag, build->program->place,
			                  "'%s' comes from a package, so it can keep no symbols",
			                  build->program->name);
		words_add_all(context->region, &inputs, &build->objects);
		words_add_all(context->region, &inputs, &build->lib);
		VEC_EACH (word, &state->libs)
			if (text_after(*word, "-L"))
				words_add(context->region, &inputs, *word);
		build->kept = keep_make_archive(context, build->program, &inputs);
		if (!build->kept)
			return false;
		words_add(context->region, &state->kept, build->kept);
	}
	return jobs_run(context->jobs);
}

/* A package's link is whole, and must not find libc's names in another program's sources. */
static struct words shared_part(const struct state *state, const char *own_kept, bool of_package)
{
	struct region *region = state->context.region;
	struct words libs = {}, kept = {};

	for (size_t i = 0; i < state->libs.count; i++)
		if (!of_package || state->libs.items[i] == state->context.config->libs.items[i])
			words_add(region, &libs, state->libs.items[i]);
	VEC_EACH (archive, &state->kept)
		if (*archive != own_kept)
			words_add(region, &kept, *archive);
	return line_shared(&state->context, &libs, &kept);
}

static struct capture *write_lines(struct state *state)
{
	struct capture_context *context = &state->context;
	struct region *region = context->region;
	struct capture *capture = REGION_NEW(region, struct capture);
	struct words flags = line_flags(context), common = shared_part(state, nullptr, false);
	const char *here = path_real(region, ".");

	capture->toolchain = context->toolchain;
	capture->lines = REGION_ARRAY(region, struct link_line, state->builds.count);
	VEC_EACH (build, &state->builds) {
		struct link_line *line = &capture->lines[build - state->builds.items];
		const struct link_line *link = build->link;
		struct words shared = build->kept || link
		                              ? shared_part(state, build->kept, link != nullptr)
		                              : common;

		line->place = build->program->place;
		line->folder = link ? link->folder : here;
		line->package = link ? link->package : nullptr;
		line->driver =
			link ? link->driver : compile_driver(context, line->place, build->cxx);
		if (!line->driver.count)
			return nullptr;
		words_add_all(region, &line->args, link ? &link->args : &flags);
		words_add_all(region, &line->args, &build->objects);
		words_add_all(region, &line->args, &build->lib);
		words_add_all(region, &line->args, &shared);
		words_add_all(region, &line->args, &context->config->libs_so);
	}
	return capture;
}

struct capture *capture_run(struct region *region, struct diag *diag, const struct config *config,
                            const struct toolchain *toolchain, const struct packages *packages,
                            const char *work, unsigned jobs)
{
	struct state state = { .context = { .region = region,
		                            .diag = diag,
		                            .config = config,
		                            .toolchain = toolchain,
		                            .work = work,
		                            .jobs = jobs_new(region, diag, jobs) } };

	if (!locate_all(&state, packages) || !find_libraries(&state) || !build_all(&state) ||
	    !keep_all(&state))
		return nullptr;
	return write_lines(&state);
}
