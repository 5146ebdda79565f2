#include "capture/workshop.h"

#include "base/file.h"

#include <string.h>
#include <unistd.h>

const char *workshop_folder(struct workshop *workshop, const char *kind, const char *name)
{
	const char *folder = arena_printf(workshop->arena, "%s/%s/%s", workshop->work, kind, name);

	return file_make_folders(workshop->arena, workshop->diag, folder) ? folder : NULL;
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

bool workshop_check_compiler(struct workshop *workshop, struct place place)
{
	struct arena *arena = workshop->arena;
	const struct words *cc = &workshop->config->cc;

	if (workshop->compiler_stamp)
		return true;
	workshop->compiler_stamp = path_join(arena, workshop->work, "compiler.stamp");
	workshop->compiler_key = describe_compiler(arena, cc);
	if (stamp_is_fresh(arena, workshop->compiler_stamp, &workshop->compiler_key))
		return true;
	if (!process_find(arena, cc->items[0])) {
		diag_error(workshop->diag, place, "cannot find the compiler '%s'", cc->items[0]);
		diag_note(workshop->diag, "install it, or name another with a cc line or CC");
		return false;
	}

	/* A dry run names the programs that do the work, each first on an indented line. */
	struct process query = { 0 };
	struct stamp stamp = { 0 };
	words_add_all(arena, &query.argv, cc);
	WORDS_ADD(arena, &query.argv, "-###", "-c", "-x", "c", "/dev/null");
	stamp_add_command(arena, &stamp, cc);
	char *rest = process_output(arena, workshop->diag, place, "running the compiler", &query);
	if (!rest)
		return false;
	while (rest) {
		const char *line = strsep(&rest, "\n");
		struct words tool = words_split(arena, line);

		tool.count = *line == ' ' && tool.count;
		stamp_add_command(arena, &stamp, &tool);
	}
	return stamp_write(arena, workshop->diag, &stamp, workshop->compiler_stamp,
	                   &workshop->compiler_key);
}

struct archiving {
	struct workshop *workshop;
	struct stamp stamp;
	const char *archive, *stamp_path;
};

static bool archived(struct jobs *jobs, const struct task *task, int status)
{
	struct archiving *step = task->context;
	struct arena *arena = step->workshop->arena;

	(void)jobs, (void)status;
	stamp_add(arena, &step->stamp, step->archive);
	return stamp_write(arena, step->workshop->diag, &step->stamp, step->stamp_path,
	                   &task->process.argv);
}

void workshop_add_archive(struct workshop *workshop, struct place place,
                          const struct words *objects, const char *archive)
{
	struct arena *arena = workshop->arena;
	const char *named = getenv("AR");
	struct archiving *step = ARENA_NEW(arena, struct archiving);
	struct task task = { .process = { .argv = words_split(arena, named ? named : ""),
		                          .log = arena_printf(arena, "%s.log", archive) },
		             .place = place,
		             .what = arena_printf(arena, "archiving %s", path_base(archive)),
		             .done = archived,
		             .context = step };

	*step = (struct archiving){ workshop, .archive = archive,
		                    .stamp_path = arena_printf(arena, "%s.stamp", archive) };
	if (!task.process.argv.count)
		words_add(arena, &task.process.argv, "ar");
	WORDS_ADD(arena, &task.process.argv, "qcsD", archive);
	words_add_all(arena, &task.process.argv, objects);
	if (stamp_is_fresh(arena, step->stamp_path, &task.process.argv))
		return;
	VEC_EACH (object, objects)
		stamp_add(arena, &step->stamp, *object);
	unlink(archive);
	jobs_add(workshop->jobs, &task);
}
