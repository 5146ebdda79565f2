#include "build/capture/context.h"

#include "base/file.h"

#include <string.h>
#include <unistd.h>

const char *context_folder(struct capture_context *context, const char *kind, const char *name)
{
	const char *folder = region_printf(context->region, "%s/%s/%s", context->work, kind, name);

	return file_make_folders(context->region, context->diag, folder) ? folder : nullptr;
}

struct archiving {
	struct capture_context *context;
	struct stamp stamp;
	const char *archive, *stamp_path;
};

static bool archived(struct jobs *, const struct task *task, int)
{
	struct archiving *step = task->context;
	struct region *region = step->context->region;

	stamp_add(region, &step->stamp, step->archive);
	return stamp_write(region, step->context->diag, &step->stamp, step->stamp_path,
	                   &task->process.argv);
}

void context_add_archive(struct capture_context *context, struct place place,
                         const struct words *objects, const char *archive)
{
	struct region *region = context->region;
	const char *named = getenv("AR");
	struct archiving *step = REGION_NEW(region, struct archiving);
	struct task task = { .process = { .argv = words_split(region, named ? named : ""),
		                          .log = region_printf(region, "%s.log", archive) },
		             .place = place,
		             .what = region_printf(region, "archiving %s", path_base(archive)),
		             .done = archived,
		             .context = step };

	*step = (struct archiving){ context, .archive = archive,
		                    .stamp_path = region_printf(region, "%s.stamp", archive) };
	if (!task.process.argv.count)
		words_add(region, &task.process.argv, "ar");
	WORDS_ADD(region, &task.process.argv, "qcsD", archive);
	words_add_all(region, &task.process.argv, objects);
	if (stamp_is_fresh(region, step->stamp_path, &task.process.argv))
		return;
	VEC_EACH (object, objects)
		stamp_add(region, &step->stamp, *object);
	unlink(archive);
	jobs_add(context->jobs, &task);
}
