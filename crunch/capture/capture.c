/* Finds each program, builds what needs building in one pool of jobs, and writes the lines. */
#include "capture/capture.h"

#include "base/file.h"
#include "capture/compile.h"
#include "capture/keep.h"
#include "capture/library.h"
#include "capture/line.h"
#include "capture/makefile.h"
#include "package/package.h"

enum { MAX_MISSING_SHOWN = 20 };

struct plan {
	const struct config_program *program;
	struct origin origin;
	const struct package_link *link; /* if it comes from a package */
	const struct make_run *make;     /* if its makefile is run */
	struct words objects, lib;
	const char *kept; /* the archive of its kept symbols */
	bool cxx;
};

struct state {
	struct workshop workshop;
	VEC(struct plan) plans;
	struct libraries libraries;
	struct makefiles makefiles;
	struct words libs, kept;
};

static bool place_plan(struct workshop *workshop, const struct packages *packages,
                       struct plan *plan)
{
	struct arena *arena = workshop->arena;
	const struct config_program *program = plan->program;
	bool open = plan->origin.kind ? plan->origin.yields : !program->srcdir || program->from;

	if (open && package_offers(packages, program)) {
		plan->origin = (struct origin){};
		plan->link = package_find(arena, workshop->diag, packages, program);
		return plan->link != nullptr;
	}
	if (plan->origin.kind)
		return true;
	locate_report(arena, workshop->diag, workshop->config, program);
	package_note_candidates(arena, workshop->diag, packages, program->name);
	return false;
}

static bool locate_all(struct state *state, unsigned jobs)
{
	struct workshop *workshop = &state->workshop;
	struct arena *arena = workshop->arena;
	const struct config *config = workshop->config;
	struct words cflags = toolchain_crunch_flags(arena, nullptr, false);
	size_t missing = 0;

	words_add_all(arena, &cflags, &config->cflags);
	const struct packages *packages = package_build_all(
		arena, workshop->diag, config, workshop->toolchain, &cflags, workshop->work, jobs);
	if (!packages)
		return false;
	VEC_EACH (program, &config->programs) {
		struct plan plan = { program, .origin = locate_program(arena, workshop->diag,
			                                               config, program) };

		if (!place_plan(workshop, packages, &plan) && ++missing == MAX_MISSING_SHOWN)
			return diag_error(workshop->diag, IN_FILE(config->path), "too many errors");
		VEC_PUSH(arena, &state->plans, plan);
	}
	return !missing;
}

static bool find_libraries(struct state *state)
{
	struct workshop *workshop = &state->workshop;
	const struct config *config = workshop->config;
	unsigned errors = workshop->diag->errors;
	bool shared_cxx = false;

	state->libs = library_replace(workshop, &state->libraries, IN_FILE(config->path),
	                              &config->libs, &shared_cxx);
	VEC_EACH (plan, &state->plans) {
		plan->cxx = shared_cxx || compile_has_cxx(&plan->origin.sources);
		plan->lib = library_replace(workshop, &state->libraries, plan->program->place,
		                            &plan->program->lib, &plan->cxx);
		workshop->has_cxx |= plan->cxx || words_contain(&plan->lib, "-lstdc++");
	}
	workshop->has_cxx |= words_contain(&state->libs, "-lstdc++");
	return workshop->diag->errors == errors;
}

static bool queue_program(struct state *state, struct plan *plan)
{
	struct workshop *workshop = &state->workshop;
	const struct config_program *program = plan->program;

	if (plan->origin.kind == ORIGIN_SOURCES) {
		struct unit unit = { program->place, plan->origin.root, plan->origin.sources,
			             workshop_folder(workshop, "objects", program->name),
			             plan->cxx || words_contain(&plan->lib, "-lstdc++") ||
			                     words_contain(&state->libs, "-lstdc++") };

		return compile_unit(workshop, &unit, &plan->objects);
	}
	if (!makefile_is_needed(workshop, &plan->origin))
		return true;
	plan->make = makefile_add(workshop, &state->makefiles, program, &plan->origin);
	return plan->make != nullptr;
}

static bool build_all(struct state *state)
{
	struct workshop *workshop = &state->workshop;

	if (!library_compile_all(workshop, &state->libraries))
		return false;
	VEC_EACH (plan, &state->plans)
		if (!queue_program(state, plan))
			return false;
	if (!jobs_run(workshop->jobs))
		return false;
	library_archive_all(workshop, &state->libraries);
	if (!makefile_build_all(workshop, &state->makefiles) || !jobs_run(workshop->jobs))
		return false;
	VEC_EACH (plan, &state->plans) {
		words_add_all(workshop->arena, &plan->objects,
		              plan->origin.kind == ORIGIN_MAKEFILE ? makefile_objects(plan->make)
		                                                   : &plan->origin.objects);
		plan->cxx |= plan->make && makefile_used_cxx(plan->make);
	}
	return true;
}

static bool keep_all(struct state *state)
{
	struct workshop *workshop = &state->workshop;

	VEC_EACH (plan, &state->plans) {
		struct words inputs = {};

		if (!plan->program->keep.count)
			continue;
		if (plan->link)
			return diag_error(workshop->diag, plan->program->place,
			                  "'%s' comes from a package, so it can keep no symbols",
			                  plan->program->name);
		words_add_all(workshop->arena, &inputs, &plan->objects);
		words_add_all(workshop->arena, &inputs, &plan->lib);
		VEC_EACH (word, &state->libs)
			if (text_after(*word, "-L"))
				words_add(workshop->arena, &inputs, *word);
		plan->kept = keep_make_archive(workshop, plan->program, &inputs);
		if (!plan->kept)
			return false;
		words_add(workshop->arena, &state->kept, plan->kept);
	}
	return jobs_run(workshop->jobs);
}

/* A package's link is whole, and must not find libc's names in another program's sources. */
static struct words shared_part(const struct state *state, const char *own_kept, bool of_package)
{
	struct arena *arena = state->workshop.arena;
	struct words libs = {}, kept = {};

	for (size_t i = 0; i < state->libs.count; i++)
		if (!of_package || state->libs.items[i] == state->workshop.config->libs.items[i])
			words_add(arena, &libs, state->libs.items[i]);
	VEC_EACH (archive, &state->kept)
		if (*archive != own_kept)
			words_add(arena, &kept, *archive);
	return line_shared(&state->workshop, &libs, &kept);
}

static struct capture *write_lines(struct state *state)
{
	struct workshop *workshop = &state->workshop;
	struct arena *arena = workshop->arena;
	struct capture *capture = ARENA_NEW(arena, struct capture);
	struct words flags = line_flags(workshop), common = shared_part(state, nullptr, false);
	const char *here = path_real(arena, ".");

	capture->toolchain = workshop->toolchain;
	capture->lines = ARENA_ARRAY(arena, struct link_line, state->plans.count);
	VEC_EACH (plan, &state->plans) {
		struct link_line *line = &capture->lines[plan - state->plans.items];
		const struct package_link *link = plan->link;
		struct words shared = plan->kept || link
		                              ? shared_part(state, plan->kept, link != nullptr)
		                              : common;

		line->place = plan->program->place;
		line->folder = link ? link->folder : here;
		line->package = link ? link->package : nullptr;
		line->driver =
			link ? link->driver : compile_driver(workshop, line->place, plan->cxx);
		if (!line->driver.count)
			return nullptr;
		words_add_all(arena, &line->args, link ? &link->args : &flags);
		words_add_all(arena, &line->args, &plan->objects);
		words_add_all(arena, &line->args, &plan->lib);
		words_add_all(arena, &line->args, &shared);
		words_add_all(arena, &line->args, &workshop->config->libs_so);
	}
	return capture;
}

struct capture *capture_run(struct arena *arena, struct diag *diag, const struct config *config,
                            const char *work, unsigned jobs)
{
	struct state state = { .workshop = { .arena = arena,
		                             .diag = diag,
		                             .config = config,
		                             .toolchain = toolchain_open(arena, diag, config, work),
		                             .work = work,
		                             .jobs = jobs_new(arena, diag, jobs) } };

	if (!state.workshop.toolchain || !locate_all(&state, jobs) || !find_libraries(&state) ||
	    !build_all(&state) || !keep_all(&state))
		return nullptr;
	return write_lines(&state);
}
