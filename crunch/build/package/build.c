/*
 * The steps of a package's build: copy, regenerate, configure, make, export. All packages share one
 * job pool. Each waits only for the earlier ones that may offer it a library.
 */
#include "build/package/build.h"

#include "base/file.h"
#include "build/package/journal.h"
#include "build/package/notes.h"

#include <string.h>
#include <unistd.h>

typedef bool step_done(struct jobs *jobs, const struct task *task, int status);

static bool start_ready(struct package_builder *builder);
static bool start_from_scratch(struct package_build *build);
static bool start_afresh(struct package_build *build);
static bool configure(struct package_build *build);

static bool is_last(const struct package_build *build)
{
	return build == &build->builder->builds.items[build->builder->builds.count - 1];
}

/* Everything but files that the build depends on. A change of it means starting from scratch. */
static struct words make_key(const struct package_build *build)
{
	const struct package_builder *builder = build->builder;
	struct region *region = builder->region;
	struct words key = {};
	const struct words *lists[] = { builder->cflags, &builder->config->ldflags, &build->args,
		                        &build->build_args, &build->imports };

	WORDS_ADD(region, &key, CRUNCH_VERSION, build->home, build->tree.source,
	          build->system_name ? build->system_name : "",
	          builder->config->libs_so.count ? "dynamic" : "static");
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		words_add(region, &key, stamp_digest(region, lists[i]));
	environment_add_to_key(region, &key);
	return key;
}

static bool has_stamp(const struct package_build *build, const char *name)
{
	struct words key = make_key(build);

	return stamp_is_fresh(build->builder->region, build_path(build, name), &key);
}

static bool write_stamp(const struct package_build *build, const char *name,
                        const struct stamp *stamp)
{
	struct words key = make_key(build);

	return stamp_write(build->builder->region, build->builder->diag, stamp,
	                   build_path(build, name), &key);
}

static void gather_imports(struct package_build *build)
{
	struct region *region = build->builder->region;

	build->imports = (struct words){};
	for (const struct package_build *other = build->builder->builds.items; other < build;
	     other++) {
		struct words exports = notes_read(region, build_path(other, "exports"));

		words_add_all(region, &build->imports, &exports);
	}
}

static bool is_built(struct package_build *build)
{
	gather_imports(build);
	return has_stamp(build, "configured.stamp") && has_stamp(build, "built.stamp");
}

bool build_is_fresh(struct package_build *build, struct map *states)
{
	struct region *region = build->builder->region;

	gather_imports(build);
	struct words key = make_key(build);
	return stamp_is_fresh_among(region, states, build_path(build, "configured.stamp"), &key) &&
	       stamp_is_fresh(region, build_path(build, "built.stamp"), &key) &&
	       (is_last(build) || file_is_regular(build_path(build, "exports")));
}

/*
 * Notes what a step has read outside the package: a header that configure looked for, a tool that
 * make ran. A change of any means starting from scratch. What compiles read is dealt with one by
 * one, even though make looks at it too.
 */
static void note_outside(struct package_build *build, const struct task *task)
{
	struct region *region = build->builder->region;
	struct journal journal = journal_read(region, build->home);
	struct stamp seen = {};
	struct map compiled = {};

	VEC_EACH (compile, &journal.compiles)
		VEC_EACH (read, &compile->reads)
			map_put(region, &compiled, read->subject, read);
	stamp_add_trace(region, &seen, task->process.trace, build->home);
	VEC_EACH (entry, &seen.entries)
		if (*entry->subject != '$' && !map_get(&compiled, entry->subject))
			stamp_add_entry(region, &build->outside, *entry);
}

/* Only what make builds is recorded: the other steps compile tests. */
static void queue(struct package_build *build, const char *verb, struct process process,
                  step_done *done)
{
	struct package_builder *builder = build->builder;
	struct region *region = builder->region;

	words_add_all(region, &process.environment, &build->environment);
	if (!build->make_pending)
		words_add(region, &process.environment, PROBING_VARIABLE "=1");
	/* A hand-written makefile may name its compiler by a version or a whole path. */
	if (build->system == SYSTEM_MAKE && !builder->toolchain->is_cross)
		journal_intercept(region, build->home, &process);
	process.isolated = true;
	process.trace = trace_new(region, build_path(build, "trace"));
	process.log = build_path(build, "log");
	process.append = true;
	struct task task = { .process = process,
		             .place = build->place,
		             .what = region_printf(region, "%s package %s", verb, build->name),
		             .may_fail = true,
		             .done = done,
		             .context = build };
	if (strcmp(process.argv.items[0], "ninja") == 0)
		VEC_PUSH(region, &builder->solitary, task);
	else
		jobs_add(builder->jobs, &task);
}

static void report(const struct task *task, int status)
{
	const struct package_builder *builder =
		((const struct package_build *)task->context)->builder;

	process_report(builder->region, builder->diag, task->place, task->what, &task->process,
	               status);
	if (status > 0 && builder->toolchain->has_own_libc && !builder->toolchain->is_cross)
		diag_note(builder->diag,
		          "this build has a libc of its own, and sees none of the system's "
		          "libraries: add a package line for each, or build with glibc");
}

static bool finish(struct package_build *build)
{
	build->finished = true;
	return start_ready(build->builder);
}

static bool installed(struct jobs *, const struct task *task, int status)
{
	/* Installing may need tools or rights that building does not. The tree will do then. */
	return exports_write(task->context, status == 0) && finish(task->context);
}

static bool export(struct package_build *build)
{
	if (is_last(build) || file_is_regular(build_path(build, "exports")))
		return finish(build);
	if (!file_remove_tree(build->builder->diag, build_path(build, "stage")))
		return false;
	struct process install =
		exports_has_library(build) ? system_install(build) : (struct process){};
	if (!install.argv.count)
		return exports_write(build, false) && finish(build);
	queue(build, "installing", install, installed);
	return true;
}

/* A make that was killed may have left half of an object, so the marker outlives it. */
static void clear_busy(struct package_build *build)
{
	build->make_pending = false;
	unlink(build_path(build, "busy"));
}

/* Whether a step has failed on old C. If so, the build is to start again, and take that. */
static bool turns_out_old(struct package_build *build)
{
	struct region *region = build->builder->region;

	if (build->old_c.count)
		return false;
	struct words notes = notes_read(region, build_path(build, OLD_C_NOTES));
	build->old_c = notes_select(region, &notes, OLD_C_READ);
	return build->old_c.count;
}

/* While the files that showed it are unchanged, a build from scratch would find it old again. */
static bool note_old(const struct package_build *build)
{
	struct stamp stamp = {};
	struct words notes = {};

	VEC_EACH (path, &build->old_c)
		stamp_add(build->builder->region, &stamp, *path);
	notes_add_all(build->builder->region, &notes, OLD_C_READ, &build->old_c);
	return notes_write(build->builder->region, build->builder->diag,
	                   build_path(build, OLD_C_NOTES), &notes) &&
	       write_stamp(build, "old-c.stamp", &stamp);
}

static bool made(struct jobs *, const struct task *task, int status)
{
	enum { KILLED = 128 };
	struct package_build *build = task->context;

	build->make_pending = false;
	if (status != 0 && turns_out_old(build))
		return start_from_scratch(build);
	if (status != 0)
		report(task, status);
	note_outside(build, task);
	if (!write_stamp(build, "configured.stamp", &build->outside))
		return false;
	enum refresh result = refresh_after_make(build, status == 0);
	if (result == REFRESH_FROM_SCRATCH)
		return start_afresh(build);
	if (result == REFRESH_FAILED || status > KILLED || !note_old(build))
		return false;
	clear_busy(build);
	stamp_add(build->builder->region, &build->sources, build_path(build, "links"));
	return status == 0 &&
	       (build->outdated || write_stamp(build, "built.stamp", &build->sources)) &&
	       export(build);
}

static bool make(struct package_build *build)
{
	build->make_pending = true;
	queue(build, "building", system_make(build), made);
	return true;
}

static bool mark_busy(const struct package_build *build)
{
	unlink(build_path(build, "built.stamp"));
	unlink(build_path(build, "exports"));
	return file_write(build->builder->region, build->builder->diag, build_path(build, "busy"),
	                  "", 0, 0666);
}

static bool regenerated(struct jobs *, const struct task *task, int status)
{
	struct package_build *build = task->context;
	struct package_builder *builder = build->builder;

	note_outside(build, task);
	if (status == 0)
		return configure(build);
	if (!file_is_regular(path_join(builder->region, build->tree.source, "configure"))) {
		report(task, status);
		diag_note(builder->diag,
		          "it needs autoconf, and perhaps automake, libtool and autopoint");
		return false;
	}
	diag_warning(builder->diag, build->place,
	             "the configure script of %s is older than its sources, and autoreconf %s",
	             build->name, status < 0 ? "is not installed" : "failed");
	diag_note(builder->diag, "using the script as it is; see %s", task->process.log);
	return file_remove_tree(builder->diag, build_path(build, "tree")) &&
	       tree_copy(builder->region, builder->diag, &build->tree, build->home) &&
	       configure(build);
}

static bool regenerate(struct package_build *build)
{
	build->regenerated = true;
	queue(build, "regenerating", autotools_regenerate(build), regenerated);
	return true;
}

static bool note_configured(struct package_build *build)
{
	stamp_add(build->builder->region, &build->outside, build->builder->toolchain->stamp);
	return refresh_note_configured(build) &&
	       write_stamp(build, "configured.stamp", &build->outside) && make(build);
}

static bool configured(struct jobs *, const struct task *task, int status)
{
	struct package_build *build = task->context;

	note_outside(build, task);
	if (status == 0)
		return note_configured(build);
	if (build->system == SYSTEM_AUTOCONF && !build->regenerated && autotools_lacks_files(build))
		return regenerate(build);
	report(task, status);
	if (file_is_regular(build_path(build, "tree/config.log")))
		diag_note(build->builder->diag, "its tests: %s",
		          build_path(build, "tree/config.log"));
	return false;
}

static bool configure(struct package_build *build)
{
	struct process process = system_configure(build);

	if (!process.argv.count)
		return note_configured(build);
	queue(build, "configuring", process, configured);
	return true;
}

static bool start_from_scratch(struct package_build *build)
{
	struct region *region = build->builder->region;
	struct diag *diag = build->builder->diag;

	diag_progress(diag, 0, 0, region_printf(region, "copying package %s", build->name));
	build->old_compiles = 0;
	build->outside = (struct stamp){};
	unlink(build_path(build, "configured.stamp"));
	if (!file_remove_tree(diag, build->home) || !environment_prepare(build) ||
	    !mark_busy(build) || !tree_copy(region, diag, &build->tree, build->home))
		return false;
	return build->system == SYSTEM_AUTOCONF && autotools_is_stale(build) ? regenerate(build)
	                                                                     : configure(build);
}

/* From scratch, and with no knowledge of the package's dialect. */
static bool start_afresh(struct package_build *build)
{
	build->old_c = (struct words){};
	build->regenerated = false;
	return start_from_scratch(build);
}

static bool start(struct package_build *build)
{
	bool was_old = turns_out_old(build);

	build->started = true;
	if (is_built(build))
		return environment_prepare(build) && export(build);
	if (!has_stamp(build, "configured.stamp") || file_is_regular(build_path(build, "busy")))
		return start_afresh(build);
	unlink(build_path(build, "log"));
	stamp_include(build->builder->region, &build->outside,
	              build_path(build, "configured.stamp"));
	enum refresh result = mark_busy(build) ? refresh_before_make(build) : REFRESH_FAILED;
	if (result == REFRESH_FROM_SCRATCH || (was_old && !has_stamp(build, "old-c.stamp")))
		return start_afresh(build);
	return result == REFRESH_DONE && environment_prepare(build) && make(build);
}

static bool start_ready(struct package_builder *builder)
{
	VEC_EACH (build, &builder->builds) {
		if (!build->started && !start(build))
			return false;
		if (build->may_export && !build->finished)
			break;
	}
	return true;
}

bool build_all(struct package_builder *builder)
{
	struct region *region = builder->region;

	VEC_EACH (build, &builder->builds) {
		if (!tree_scan(region, builder->diag, build->place, &build->tree, builder->work,
		               &build->sources) ||
		    !system_detect(build))
			return false;
		/* Left from a time when it had libraries. */
		if (!build->may_export && notes_read(region, build_path(build, "exports")).count)
			unlink(build_path(build, "exports"));
	}
	bool ok = toolchain_require(builder->diag, builder->builds.items[0].place,
	                            builder->toolchain) &&
	          start_ready(builder) && jobs_run(builder->jobs);
	for (size_t i = 0; ok && i < builder->solitary.count; i++) {
		jobs_add(builder->jobs, &builder->solitary.items[i]);
		ok = jobs_run(builder->jobs);
	}
	/* After a failure, the makes that never started have spoilt nothing. */
	VEC_EACH (build, &builder->builds)
		if (build->make_pending)
			clear_busy(build);
	return ok;
}
