/*
 * Make runs at every build, for only it knows the makefile's rules. But it overlooks changes of
 * flags, compiler and unlisted headers, so first we take away the objects that those have spoilt.
 */
#include "base/file.h"
#include "build/capture/made.h"
#include "build/capture/make_run.h"
#include "build/package/journal.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * BSD's "depend" step also makes the generated headers. Objects in the source folder are not to
 * pass for ours, but one that no rule makes may lie ready there.
 */
static const char bsd_rules[] = ".PHONY: crunch-depend\n"
				".if target(beforedepend)\ncrunch-depend: beforedepend\n.endif\n"
				"crunch-depend: ${DPSRCS} ${SRCS:M*.y:.y=.c} ${SRCS:M*.l:.l=.c} "
				"${SRCS:M*.h}\n"
				"\t@:\n";
static const char apart_rules[] = ".NOPATH: ${.TARGETS}\n"
				  ".if !commands(.DEFAULT)\n.DEFAULT:\n\t@:\n.endif\n";

static const struct timespec long_ago = { .tv_sec = 1 };

static struct timespec mtime_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_mtim : (struct timespec){};
}

static bool same_time(struct timespec a, struct timespec b)
{
	return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool set_mtime(const char *path, struct timespec mtime)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, mtime };

	return utimensat(AT_FDCWD, path, times, 0) == 0;
}

static const char *stamp_of(const struct make_run *run, const struct make_object *object)
{
	struct region *region = run->context->region;
	struct words key = {};

	words_add(region, &key, object->path);
	return region_printf(region, "%s/%s.stamp", run->folder, stamp_digest(region, &key));
}

/* Another's object may be all there is, so it is only made to look old while make runs. */
static bool invalidate(struct make_run *run, struct make_object *object)
{
	struct capture_context *context = run->context;
	struct region *region = context->region;
	bool private = run->objdir_kind == OBJDIR_PRIVATE && *object->name != '/' &&
	               !strstr(object->name, "../../");

	object->fresh = stamp_is_fresh(region, stamp_of(run, object), &run->key);
	if (!object->fresh && (private || made_by_us(region, context->work, object->path)))
		unlink(object->path);
	object->mtime = mtime_of(object->path);
	if (!object->fresh && run->objdir_kind == OBJDIR_SHARED)
		object->aged = set_mtime(object->path, long_ago);
	return !private ||
	       file_make_folders(region, context->diag, path_folder(region, object->path));
}

static bool record(struct make_run *run, const struct make_object *object,
                   const struct map *compiles)
{
	struct capture_context *context = run->context;
	struct region *region = context->region;
	const struct journal_compile *compile = map_get(compiles, path_real(region, object->path));
	struct stamp stamp = {};

	if (!made_record(region, context->diag, context->work, object->path))
		return false;
	stamp_add(region, &stamp, object->path);
	stamp_add(region, &stamp, context->toolchain->stamp);
	VEC_EACH (makefile, &run->makefiles)
		stamp_add(region, &stamp, *makefile);
	for (size_t i = 0; compile && i < compile->reads.count; i++)
		stamp_add_entry(region, &stamp, compile->reads.items[i]);
	return stamp_write(region, context->diag, &stamp, stamp_of(run, object), &run->key);
}

/* Programs that share a folder can each build the same object their own way, so we link a copy. */
static const char *snapshot(struct make_run *run, const char *path)
{
	struct region *region = run->context->region;
	const char *copy = region_printf(region, "%s/%zu-%s", run->folder, run->results.count,
	                                 path_base(path));
	size_t size;

	if (file_same_contents(region, path, copy))
		return copy;
	const char *bytes = file_read(region, path, SIZE_MAX, &size);
	if (!bytes || !text_ends_with(path, ".o"))
		return path;
	return file_write(region, run->context->diag, copy, bytes, size, 0666) ? copy : nullptr;
}

static bool add_result(struct make_run *run, const struct make_object *object)
{
	struct capture_context *context = run->context;
	struct region *region = context->region;
	const char *path = object->path;

	if (!file_is_regular(path) && !run->program->objdir) {
		struct words folders =
			locate_object_folders(region, context->config, run->origin->folder);

		VEC_EACH (folder, &folders)
			if (!file_is_regular(path))
				path = path_join(region, *folder, object->name);
	}
	if (!file_is_regular(path))
		return diag_error(context->diag, run->program->place,
		                  "the object %s of '%s' is missing, and %s does not make it",
		                  object->name, run->program->name, run->origin->makefile);
	if (run->objdir_kind != OBJDIR_PRIVATE && !(path = snapshot(run, path)))
		return false;
	words_add(region, &run->results, path);
	return true;
}

static bool add_results(struct make_run *run)
{
	VEC_EACH (object, &run->objects)
		if (!add_result(run, object))
			return false;
	return !run->next || make_run_build(run->next);
}

static bool finish(struct jobs *, const struct task *task, int status)
{
	struct make_run *run = task->context;
	struct capture_context *context = run->context;
	bool ok = status == 0 || process_report(context->region, context->diag, task->place,
	                                        task->what, &task->process, status);
	struct journal journal = journal_read(context->region, run->folder);
	struct map compiles = {};

	VEC_EACH (compile, &journal.compiles)
		map_put(context->region, &compiles, path_real(context->region, compile->target),
		        compile);
	VEC_EACH (object, &run->objects) {
		struct timespec mtime = mtime_of(object->path);

		if (object->aged && same_time(mtime, long_ago))
			set_mtime(object->path, object->mtime);
		else if (file_is_regular(object->path) && !same_time(mtime, object->mtime))
			ok = record(run, object, &compiles) && ok;
	}
	return ok && add_results(run);
}

bool make_run_build(struct make_run *run)
{
	struct region *region = run->context->region;
	bool bsd = run->tool->kind == MAKE_BSD;
	bool apart = strcmp(run->objdir, run->origin->folder) != 0;
	struct task task;

	VEC_EACH (name, &run->names)
		VEC_PUSH(region, &run->objects,
		         (struct make_object){ .name = *name,
		                               .path = path_join(region, run->objdir, *name) });
	if (run->context->config->options.prebuilt)
		return add_results(run);
	const char *rules = region_printf(region, "%s%s", bsd ? bsd_rules : "",
	                                  bsd && apart ? apart_rules : "");
	if (!make_run_prepare(run, rules, "making", &task))
		return false;
	/* GNU makefiles use "depend" to rewrite themselves, which is not ours to do. */
	if (bsd && (text_after(run->text, "depend:") || strstr(run->text, "\ndepend:")))
		words_add(region, &task.process.argv, "depend");
	if (bsd)
		words_add(region, &task.process.argv, "crunch-depend");
	VEC_EACH (object, &run->objects) {
		if (!invalidate(run, object))
			return false;
		words_add(region, &task.process.argv,
		          *object->name == '-' ? path_join(region, ".", object->name)
		                               : object->name);
	}
	task.may_fail = true;
	task.done = finish;
	jobs_add(run->context->jobs, &task);
	return true;
}
