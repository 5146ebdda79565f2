#include "capture/builder.h"

#include "base/file.h"

#include <string.h>
#include <unistd.h>

const char *builder_folder(struct builder *builder, const char *kind, const char *name)
{
	const char *folder = arena_printf(builder->arena, "%s/%s/%s", builder->work, kind, name);

	return file_make_folders(builder->arena, builder->diag, folder) ? folder : NULL;
}

static struct words describe_compiler(struct arena *arena, const struct words *cc)
{
	static const char *const variables[] = {
		"CPATH",           "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH",
		"GCC_EXEC_PREFIX", "REALGCC",        "SOURCE_DATE_EPOCH"
	};
	struct words key = { 0 };

	VEC_EACH (word, cc)
		WORDS_ADD(arena, &key, *word, process_find(arena, *word));
	for (size_t i = 0; i < COUNT_OF(variables); i++)
		WORDS_ADD(arena, &key, variables[i], getenv(variables[i]));
	return key;
}

bool builder_check_compiler(struct builder *builder, struct place place)
{
	struct arena *arena = builder->arena;
	const struct words *cc = &builder->config->cc;

	if (builder->compiler_stamp)
		return true;
	builder->compiler_stamp = path_join(arena, builder->work, "compiler.stamp");
	builder->compiler_key = describe_compiler(arena, cc);
	if (stamp_is_fresh(arena, builder->compiler_stamp, &builder->compiler_key))
		return true;
	if (!process_find(arena, cc->items[0])) {
		diag_error(builder->diag, place, "cannot find the compiler '%s'", cc->items[0]);
		diag_note(builder->diag, "install it, or name another with a cc line or CC");
		return false;
	}

	/* A dry run names the programs that do the work, each first on an indented line. */
	struct process query = { 0 };
	struct stamp stamp = { 0 };
	words_add_all(arena, &query.argv, cc);
	WORDS_ADD(arena, &query.argv, "-###", "-c", "-x", "c", "/dev/null");
	stamp_add_command(arena, &stamp, cc);
	char *rest = process_output(arena, builder->diag, place, "running the compiler", &query);
	if (!rest)
		return false;
	while (rest) {
		const char *line = strsep(&rest, "\n");
		struct words tool = words_split(arena, line);

		tool.count = *line == ' ' && tool.count;
		stamp_add_command(arena, &stamp, &tool);
	}
	return stamp_write(arena, builder->diag, &stamp, builder->compiler_stamp,
	                   &builder->compiler_key);
}

struct step {
	struct builder *builder;
	struct stamp stamp;
	const char *output, *stamp_path;
};

static bool finish_step(struct jobs *jobs, const struct task *task, int status)
{
	struct step *step = task->context;
	struct arena *arena = step->builder->arena;

	(void)jobs, (void)status;
	stamp_add(arena, &step->stamp, step->output);
	return stamp_write(arena, step->builder->diag, &step->stamp, step->stamp_path,
	                   &task->process.argv);
}

void builder_add_step(struct builder *builder, struct task task, const struct words *inputs,
                      const char *output)
{
	struct arena *arena = builder->arena;
	struct step *step = ARENA_NEW(arena, struct step);

	*step = (struct step){ builder, .output = output,
		               .stamp_path = arena_printf(arena, "%s.stamp", output) };
	if (stamp_is_fresh(arena, step->stamp_path, &task.process.argv))
		return;
	VEC_EACH (input, inputs)
		stamp_add(arena, &step->stamp, *input);
	unlink(output);
	task.process.log = arena_printf(arena, "%s.log", output);
	task.done = finish_step;
	task.context = step;
	jobs_add(builder->jobs, &task);
}

void builder_add_archive(struct builder *builder, struct place place, const struct words *objects,
                         const char *archive)
{
	struct arena *arena = builder->arena;
	const char *named = getenv("AR");
	struct task task = { .process.argv = words_split(arena, named ? named : ""),
		             .place = place,
		             .what = arena_printf(arena, "archiving %s", path_base(archive)) };

	if (!task.process.argv.count)
		words_add(arena, &task.process.argv, "ar");
	WORDS_ADD(arena, &task.process.argv, "qcsD", archive);
	words_add_all(arena, &task.process.argv, objects);
	builder_add_step(builder, task, objects, archive);
}
