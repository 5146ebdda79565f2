#include "build/capture/compile.h"

#include "base/file.h"
#include "build/driver/arguments.h"
#include "build/package/rule.h"
#include "config/sources.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct compilation {
	struct capture_context *context;
	const char *source, *object, *rule, *stamp;
	struct words key;
};

bool compile_has_cxx(const struct words *sources)
{
	VEC_EACH (source, sources)
		if (sources_language(*source) == LANGUAGE_CXX)
			return true;
	return false;
}

struct words compile_driver(struct capture_context *context, struct place place, bool cxx)
{
	const struct config *config = context->config;
	struct words driver = cxx ? context->toolchain->cxx : context->toolchain->cc;

	if (!driver.count) {
		diag_error(context->diag, place, "C++ sources need a C++ compiler to match '%s'",
		           words_join(context->region, &config->cc, " "));
		diag_note(context->diag,
		          config->musl ? "libc musl brings no libstdc++: name a C++ compiler for "
		                         "musl in CXX, or use glibc"
		                       : "install one, name one in CXX, or choose another cc");
	}
	return driver;
}

static void add_prefix_map(struct region *region, struct words *argv, const char *folder)
{
	words_add(region, argv, region_printf(region, "-ffile-prefix-map=%s=.", folder));
}

static void add_flags(struct capture_context *context, const struct source_set *set, bool cxx,
                      struct words *argv)
{
	struct region *region = context->region;
	const char *here = path_folder(region, path_absolute(region, "."));
	struct words ours = toolchain_crunch_flags(region, here, cxx || set->unwinding);
	/* Dependency files would be of no use to anyone in our folder, and would displace ours. */
	struct words theirs = arguments_select(region, &context->config->cflags, ~KIND(DEPENDENCY));

	theirs = arguments_for_language(region, &theirs, cxx);

	words_add_all(region, argv, &ours);
	VEC_EACH (folder, &context->library_folders)
		add_prefix_map(region, argv, *folder);
	add_prefix_map(region, argv, set->root);
	words_add_all(region, argv, &theirs);
	if (context->toolchain->headers)
		WORDS_ADD(region, argv, "-idirafter", context->toolchain->headers);
	WORDS_ADD(region, argv, "-iquote", set->root);
	VEC_EACH (folder, &context->library_folders)
		WORDS_ADD(region, argv, "-iquote", *folder);
}

static bool finish(struct jobs *, const struct task *task, int)
{
	const struct compilation *compilation = task->context;
	struct capture_context *context = compilation->context;
	struct region *region = context->region;
	const char *warnings = file_read(region, task->process.log, SIZE_MAX, nullptr);
	struct stamp stamp = {};

	if (warnings && *warnings) {
		diag_warning(context->diag, task->place, "from %s:", task->what);
		diag_note(context->diag, "%.4000s", warnings);
	}
	stamp_add_trace(region, &stamp, task->process.trace, nullptr);
	rule_stamp(region, &stamp, compilation->rule);
	stamp_add(region, &stamp, compilation->source);
	stamp_add(region, &stamp, context->toolchain->stamp);
	stamp_add(region, &stamp, compilation->object);
	return stamp_write(region, context->diag, &stamp, compilation->stamp, &compilation->key);
}

static void queue(struct capture_context *context, const struct source_set *set,
                  const struct words *command, const char *source, const char *object)
{
	struct region *region = context->region;
	struct compilation *compilation = REGION_NEW(region, struct compilation);
	struct task task = { .place = set->place, .done = finish, .context = compilation };
	struct words *argv = &task.process.argv;

	*compilation = (struct compilation){ context, source, object,
		                             .rule = region_printf(region, "%s.d", object),
		                             .stamp = region_printf(region, "%s.stamp", object) };
	words_add_all(region, argv, command);
	if (!text_ends_with(source, ".s"))
		WORDS_ADD(region, argv, "-MD", "-MF", compilation->rule, "-MT", "object");
	WORDS_ADD(region, argv, "-c", source, "-o", object);
	words_add_all(region, &compilation->key, argv);
	if (stamp_is_fresh_among(region, &context->states, compilation->stamp, &compilation->key))
		return;
	unlink(compilation->stamp);
	task.process.trace = trace_new(region, region_printf(region, "%s.trace", object));
	task.what = region_printf(region, "compiling %s", source + strlen(set->root) + 1);
	task.process.log = region_printf(region, "%s.log", object);
	/* The compiler would record this spelling of the folder, which no prefix map matches. */
	words_add(region, &task.process.environment, "PWD");
	jobs_add(context->jobs, &task);
}

/* With special objs, sources in different folders may have one name. */
static const char *object_of(struct region *region, const struct source_set *set,
                             const char *source, struct map *taken)
{
	const char *object = region_printf(region, "%s/%s.o", set->output, path_base(source));

	for (unsigned number = 2; map_get(taken, object); number++)
		object =
			region_printf(region, "%s/%s.%u.o", set->output, path_base(source), number);
	map_put(region, taken, object, source);
	return object;
}

bool compile_sources(struct capture_context *context, const struct source_set *set,
                     struct words *objects)
{
	struct region *region = context->region;
	struct map taken = {};

	if (!set->output || !toolchain_require(context->diag, set->place, context->toolchain))
		return false;
	VEC_EACH (source, &set->sources) {
		bool cxx = sources_language(*source) == LANGUAGE_CXX;
		struct words driver = compile_driver(context, set->place, cxx), command = {};
		const char *object = object_of(region, set, *source, &taken);

		if (!driver.count)
			return false;
		words_add_all(region, &command, &driver);
		/* Clang warns of compiler flags that plain assembly has no use for. */
		if (text_ends_with(*source, ".s"))
			words_add(region, &command, "-w");
		add_flags(context, set, cxx, &command);
		queue(context, set, &command, *source, object);
		words_add(region, objects, object);
	}
	return true;
}
