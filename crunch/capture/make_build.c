/*
 * Make runs at every build, for only it knows the makefile's rules. But it overlooks changes of
 * flags, compiler and unlisted headers, so first we take away the objects that those have spoilt.
 */
#include "base/file.h"
#include "capture/depends.h"
#include "capture/made.h"
#include "capture/make_run.h"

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

	return stat(path, &status) == 0 ? status.st_mtim : (struct timespec){ 0 };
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
	struct arena *arena = run->builder->arena;
	struct words key = { 0 };

	words_add(arena, &key, object->path);
	return arena_printf(arena, "%s/%s.stamp", run->folder, stamp_digest(arena, &key));
}

/* Another's object may be all there is, so it is only made to look old while make runs. */
static bool invalidate(struct make_run *run, struct make_object *object)
{
	struct builder *builder = run->builder;
	struct arena *arena = builder->arena;
	bool private = run->objdir_kind == OBJDIR_PRIVATE && *object->name != '/' &&
	               !strstr(object->name, "../../");

	object->fresh = stamp_is_fresh(arena, stamp_of(run, object), &run->key);
	if (!object->fresh && (private || made_by_us(arena, builder->work, object->path)))
		unlink(object->path);
	object->mtime = mtime_of(object->path);
	if (!object->fresh && run->objdir_kind == OBJDIR_SOURCE)
		object->aged = set_mtime(object->path, long_ago);
	return !private ||
	       file_make_folders(arena, builder->diag, path_folder(arena, object->path));
}

static bool record(struct make_run *run, const struct make_object *object, const struct map *rules)
{
	struct builder *builder = run->builder;
	struct arena *arena = builder->arena;
	const struct words *rule = map_get(rules, locate_real(arena, object->path));
	struct stamp stamp = { 0 };

	if (!made_record(arena, builder->diag, builder->work, object->path))
		return false;
	stamp_add(arena, &stamp, object->path);
	stamp_add(arena, &stamp, builder->compiler_stamp);
	VEC_EACH (makefile, &run->makefiles)
		stamp_add(arena, &stamp, *makefile);
	return (rule &&
	        !depends_stamp(arena, &stamp, rule, &builder->config->cflags, run->started)) ||
	       stamp_write(arena, builder->diag, &stamp, stamp_of(run, object), &run->key);
}

/* Programs that share a folder can each build the same object their own way, so we link a copy. */
static const char *snapshot(struct make_run *run, const char *path)
{
	struct arena *arena = run->builder->arena;
	const char *copy =
		arena_printf(arena, "%s/%zu-%s", run->folder, run->results.count, path_base(path));
	size_t size, old_size;
	const char *bytes = file_read(arena, path, SIZE_MAX, &size);
	const char *old = file_read(arena, copy, SIZE_MAX, &old_size);

	if (!bytes || !text_ends_with(path, ".o"))
		return path;
	if (old && old_size == size && memcmp(old, bytes, size) == 0)
		return copy;
	return file_write(arena, run->builder->diag, copy, bytes, size, 0666) ? copy : NULL;
}

static bool add_result(struct make_run *run, const struct make_object *object)
{
	struct builder *builder = run->builder;
	struct arena *arena = builder->arena;
	const char *path = object->path;

	if (!file_is_regular(path) && !run->program->objdir) {
		struct words folders =
			locate_object_folders(arena, builder->config, run->origin->folder);

		VEC_EACH (folder, &folders)
			if (!file_is_regular(path))
				path = path_join(arena, *folder, object->name);
	}
	if (!file_is_regular(path))
		return diag_error(builder->diag, run->program->place,
		                  "the object %s of '%s' is missing, and %s does not make it",
		                  object->name, run->program->name, run->origin->makefile);
	if (run->objdir_kind != OBJDIR_PRIVATE && !(path = snapshot(run, path)))
		return false;
	words_add(arena, &run->results, path);
	return true;
}

static bool add_results(struct make_run *run)
{
	VEC_EACH (object, &run->objects)
		if (!add_result(run, object))
			return false;
	return !run->next || make_run_build(run->next);
}

static bool finish(struct jobs *jobs, const struct task *task, int status)
{
	struct make_run *run = task->context;
	struct builder *builder = run->builder;
	bool ok = status == 0 || process_report(builder->arena, builder->diag, task->place,
	                                        task->what, &task->process, status);
	struct map rules = make_shim_read_rules(builder->arena, run->folder);

	(void)jobs;
	VEC_EACH (object, &run->objects) {
		struct timespec mtime = mtime_of(object->path);

		if (object->aged && same_time(mtime, long_ago))
			set_mtime(object->path, object->mtime);
		else if (file_is_regular(object->path) && !same_time(mtime, object->mtime))
			ok = record(run, object, &rules) && ok;
	}
	return ok && add_results(run);
}

bool make_run_build(struct make_run *run)
{
	struct arena *arena = run->builder->arena;
	bool bsd = run->tool->kind == MAKE_BSD;
	bool apart = strcmp(run->objdir, run->origin->folder) != 0;
	struct task task;

	VEC_EACH (name, &run->names)
		VEC_PUSH(arena, &run->objects,
		         (struct make_object){ .name = *name,
		                               .path = path_join(arena, run->objdir, *name) });
	if (run->builder->config->options.prebuilt)
		return add_results(run);
	const char *rules =
		arena_printf(arena, "%s%s", bsd ? bsd_rules : "", bsd && apart ? apart_rules : "");
	if (!make_run_prepare(run, rules, "making", &task))
		return false;
	/* GNU makefiles use "depend" to rewrite themselves, which is not ours to do. */
	if (bsd && (text_after(run->text, "depend:") || strstr(run->text, "\ndepend:")))
		words_add(arena, &task.process.argv, "depend");
	if (bsd)
		words_add(arena, &task.process.argv, "crunch-depend");
	VEC_EACH (object, &run->objects) {
		if (!invalidate(run, object))
			return false;
		words_add(arena, &task.process.argv,
		          *object->name == '-' ? path_join(arena, ".", object->name)
		                               : object->name);
	}
	clock_gettime(CLOCK_REALTIME, &run->started);
	task.may_fail = true;
	task.done = finish;
	jobs_add(run->builder->jobs, &task);
	return true;
}
