#include "capture/workshop.h"

#include "base/file.h"

#include <string.h>
#include <unistd.h>

const char *workshop_folder(struct workshop *workshop, const char *kind, const char *name)
{
	const char *folder = arena_printf(workshop->arena, "%s/%s/%s", workshop->work, kind, name);

	return file_make_folders(workshop->arena, workshop->diag, folder) ? folder : nullptr;
}

struct archiving {
	struct workshop *workshop;
	struct stamp stamp;
	const char *archive, *stamp_path;
};

static bool archived(struct jobs *, const struct task *task, int)
{
	struct archiving *step = task->context;
	struct arena *arena = step->workshop->arena;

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
