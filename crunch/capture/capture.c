/* Finds each program, builds what needs building in one pool of jobs, and writes the lines. */
#include "capture/capture.h"

#include "base/file.h"
#include "capture/compile.h"
#include "capture/library.h"
#include "capture/line.h"
#include "capture/locate.h"

struct plan {
	const struct config_program *program;
	struct origin origin;
	struct words objects, lib;
	bool cxx;
};

struct state {
	struct builder builder;
	VEC(struct plan) plans;
	struct libraries libraries;
	struct words libs;
};

static bool locate_all(struct state *state)
{
	struct builder *builder = &state->builder;
	bool ok = true;

	VEC_EACH (program, &builder->config->programs) {
		struct plan plan = { .program = program };

		plan.origin =
			locate_program(builder->arena, builder->diag, builder->config, program);
		if (!plan.origin.kind) {
			locate_report(builder->arena, builder->diag, builder->config, program);
			ok = false;
		}
		VEC_PUSH(builder->arena, &state->plans, plan);
	}
	return ok;
}

static bool find_libraries(struct state *state)
{
	struct builder *builder = &state->builder;
	const struct config *config = builder->config;
	unsigned errors = builder->diag->errors;
	bool shared_cxx = false;

	state->libs = library_replace(builder, &state->libraries, IN_FILE(config->path),
	                              &config->libs, &shared_cxx);
	VEC_EACH (plan, &state->plans) {
		plan->cxx = shared_cxx || compile_has_cxx(&plan->origin.sources);
		plan->lib = library_replace(builder, &state->libraries, plan->program->place,
		                            &plan->program->lib, &plan->cxx);
		builder->has_cxx |= plan->cxx || words_contain(&plan->lib, "-lstdc++");
	}
	builder->has_cxx |= words_contain(&state->libs, "-lstdc++");
	return builder->diag->errors == errors;
}

static bool queue_program(struct builder *builder, struct plan *plan)
{
	const struct config_program *program = plan->program;

	if (plan->origin.kind == ORIGIN_SOURCES) {
		struct unit unit = { program->place, plan->origin.root, plan->origin.sources,
			             builder_folder(builder, "objects", program->name),
			             plan->cxx || words_contain(&plan->lib, "-lstdc++") ||
			                     words_contain(&builder->config->libs, "-lstdc++") };

		if (!compile_unit(builder, &unit, &plan->objects))
			return false;
	}
	words_add_all(builder->arena, &plan->objects, &plan->origin.objects);
	return true;
}

static bool build_all(struct state *state)
{
	struct builder *builder = &state->builder;

	if (!library_compile_all(builder, &state->libraries))
		return false;
	VEC_EACH (plan, &state->plans)
		if (!queue_program(builder, plan))
			return false;
	if (!jobs_run(builder->jobs))
		return false;
	library_archive_all(builder, &state->libraries);
	return jobs_run(builder->jobs);
}

static struct capture *write_lines(struct state *state)
{
	struct builder *builder = &state->builder;
	struct arena *arena = builder->arena;
	struct capture *capture = ARENA_NEW(arena, struct capture);
	struct words flags = line_flags(builder), kept = { 0 };
	struct words shared = line_shared(builder, &state->libs, &kept);
	const char *here = locate_real(arena, ".");

	capture->lines = ARENA_ARRAY(arena, struct link_line, state->plans.count);
	VEC_EACH (plan, &state->plans) {
		struct link_line *line = &capture->lines[plan - state->plans.items];

		*line = (struct link_line){ .place = plan->program->place, .folder = here };
		line->driver = compile_driver(builder, line->place, plan->cxx);
		if (!line->driver.count)
			return NULL;
		words_add_all(arena, &line->args, &flags);
		words_add_all(arena, &line->args, &plan->objects);
		words_add_all(arena, &line->args, &plan->lib);
		words_add_all(arena, &line->args, &shared);
		words_add_all(arena, &line->args, &builder->config->libs_so);
	}
	return capture;
}

struct capture *capture_run(struct arena *arena, struct diag *diag, const struct config *config,
                            const char *work, unsigned jobs)
{
	struct state state = { .builder = { .arena = arena,
		                            .diag = diag,
		                            .config = config,
		                            .work = work,
		                            .jobs = jobs_new(arena, diag, jobs) } };

	if (!locate_all(&state) || !find_libraries(&state) || !build_all(&state))
		return NULL;
	return write_lines(&state);
}
