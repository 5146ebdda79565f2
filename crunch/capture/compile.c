#include "capture/compile.h"

#include "base/file.h"
#include "config/sources.h"
#include "driver/arguments.h"
#include "package/rule.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct compilation {
	struct workshop *workshop;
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

struct words compile_driver(struct workshop *workshop, struct place place, bool cxx)
{
	const struct config *config = workshop->config;
	struct words driver = cxx ? workshop->toolchain->cxx : workshop->toolchain->cc;

	if (!driver.count) {
		diag_error(workshop->diag, place, "C++ sources need a C++ compiler to match '%s'",
		           words_join(workshop->arena, &config->cc, " "));
		diag_note(workshop->diag,
		          config->musl ? "libc musl brings no libstdc++: name a C++ compiler for "
		                         "musl in CXX, or use glibc"
		                       : "install one, name one in CXX, or choose another cc");
	}
	return driver;
}

static void add_prefix_map(struct arena *arena, struct words *argv, const char *folder)
{
	words_add(arena, argv, arena_printf(arena, "-ffile-prefix-map=%s=.", folder));
}

static void add_flags(struct workshop *workshop, const struct unit *unit, bool cxx,
                      struct words *argv)
{
	struct arena *arena = workshop->arena;
	const char *here = path_folder(arena, path_absolute(arena, "."));
	struct words ours = toolchain_crunch_flags(arena, here, cxx || unit->unwinding);
	/* Dependency files would be of no use to anyone in our folder, and would displace ours. */
	struct words theirs = arguments_select(arena, &workshop->config->cflags, ~KIND(DEPENDENCY));

	theirs = arguments_for_language(arena, &theirs, cxx);

	words_add_all(arena, argv, &ours);
	VEC_EACH (folder, &workshop->library_folders)
		add_prefix_map(arena, argv, *folder);
	add_prefix_map(arena, argv, unit->root);
	words_add_all(arena, argv, &theirs);
	if (workshop->toolchain->headers)
		WORDS_ADD(arena, argv, "-idirafter", workshop->toolchain->headers);
	WORDS_ADD(arena, argv, "-iquote", unit->root);
	VEC_EACH (folder, &workshop->library_folders)
		WORDS_ADD(arena, argv, "-iquote", *folder);
}

static bool finish(struct jobs *, const struct task *task, int)
{
	const struct compilation *compilation = task->context;
	struct workshop *workshop = compilation->workshop;
	struct arena *arena = workshop->arena;
	const char *warnings = file_read(arena, task->process.log, SIZE_MAX, nullptr);
	struct stamp stamp = {};

	if (warnings && *warnings) {
		diag_warning(workshop->diag, task->place, "from %s:", task->what);
		diag_note(workshop->diag, "%.4000s", warnings);
	}
	stamp_add_trace(arena, &stamp, task->process.trace, nullptr);
	rule_stamp(arena, &stamp, compilation->rule);
	stamp_add(arena, &stamp, compilation->source);
	stamp_add(arena, &stamp, workshop->toolchain->stamp);
	stamp_add(arena, &stamp, compilation->object);
	return stamp_write(arena, workshop->diag, &stamp, compilation->stamp, &compilation->key);
}

static void queue(struct workshop *workshop, const struct unit *unit, const struct words *command,
                  const char *source, const char *object)
{
	struct arena *arena = workshop->arena;
	struct compilation *compilation = ARENA_NEW(arena, struct compilation);
	struct task task = { .place = unit->place, .done = finish, .context = compilation };
	struct words *argv = &task.process.argv;

	*compilation = (struct compilation){ workshop, source, object,
		                             .rule = arena_printf(arena, "%s.d", object),
		                             .stamp = arena_printf(arena, "%s.stamp", object) };
	words_add_all(arena, argv, command);
	if (!text_ends_with(source, ".s"))
		WORDS_ADD(arena, argv, "-MD", "-MF", compilation->rule, "-MT", "object");
	WORDS_ADD(arena, argv, "-c", source, "-o", object);
	words_add_all(arena, &compilation->key, argv);
	if (stamp_is_fresh_among(arena, &workshop->states, compilation->stamp, &compilation->key))
		return;
	unlink(compilation->stamp);
	task.process.trace = trace_new(arena, arena_printf(arena, "%s.trace", object));
	task.what = arena_printf(arena, "compiling %s", source + strlen(unit->root) + 1);
	task.process.log = arena_printf(arena, "%s.log", object);
	/* The compiler would record this spelling of the folder, which no prefix map matches. */
	words_add(arena, &task.process.environment, "PWD");
	jobs_add(workshop->jobs, &task);
}

/* With special objs, sources in different folders may have one name. */
static const char *object_of(struct arena *arena, const struct unit *unit, const char *source,
                             struct map *taken)
{
	const char *object = arena_printf(arena, "%s/%s.o", unit->output, path_base(source));

	for (unsigned number = 2; map_get(taken, object); number++)
		object = arena_printf(arena, "%s/%s.%u.o", unit->output, path_base(source), number);
	map_put(arena, taken, object, source);
	return object;
}

bool compile_unit(struct workshop *workshop, const struct unit *unit, struct words *objects)
{
	struct arena *arena = workshop->arena;
	struct map taken = {};

	if (!unit->output || !toolchain_require(workshop->diag, unit->place, workshop->toolchain))
		return false;
	VEC_EACH (source, &unit->sources) {
		bool cxx = sources_language(*source) == LANGUAGE_CXX;
		struct words driver = compile_driver(workshop, unit->place, cxx), command = {};
		const char *object = object_of(arena, unit, *source, &taken);

		if (!driver.count)
			return false;
		words_add_all(arena, &command, &driver);
		/* Clang warns of compiler flags that plain assembly has no use for. */
		if (text_ends_with(*source, ".s"))
			words_add(arena, &command, "-w");
		add_flags(workshop, unit, cxx, &command);
		queue(workshop, unit, &command, *source, object);
		words_add(arena, objects, object);
	}
	return true;
}
