/* The commands that configure, build and install a package, for each build system. */
#include "base/file.h"
#include "package/build.h"

#include <string.h>

static const char *const system_names[] = { "autoconf", "cmake", "meson", "make" };

/* In order of preference, for a tree that has several. */
static const struct {
	const char *file;
	enum build_system system;
} markers[] = {
	{ "configure", SYSTEM_AUTOCONF },    { "CMakeLists.txt", SYSTEM_CMAKE },
	{ "meson.build", SYSTEM_MESON },     { "configure.ac", SYSTEM_AUTOCONF },
	{ "configure.in", SYSTEM_AUTOCONF }, { "GNUmakefile", SYSTEM_MAKE },
	{ "makefile", SYSTEM_MAKE },         { "Makefile", SYSTEM_MAKE },
};

static bool has_arg(const struct build *build, const char *prefix)
{
	VEC_EACH (arg, &build->args)
		if (text_after(*arg, prefix))
			return true;
	return false;
}

/* Whether the line's arguments could be meant for the system. */
static bool suits_args(const struct build *build, enum build_system system)
{
	bool takes_defines = system == SYSTEM_CMAKE || system == SYSTEM_MESON;

	if (has_arg(build, "--enable-") || has_arg(build, "--disable-") || has_arg(build, "--with"))
		return system == SYSTEM_AUTOCONF;
	if (has_arg(build, "-D"))
		return takes_defines;
	return !takes_defines || !build->args.count || has_arg(build, "-");
}

static bool choose_system(struct build *build)
{
	struct arena *arena = build->builder->arena;

	for (size_t i = 0; build->system_name && i < COUNT_OF(system_names); i++) {
		build->system = (enum build_system)i;
		if (strcmp(build->system_name, system_names[i]) == 0)
			return true;
	}
	if (build->system_name)
		return diag_error(
			build->builder->diag, build->place,
			"unknown build system '%s': expected autoconf, cmake, meson or make",
			build->system_name);
	build->system = SYSTEM_MAKE;
	if (words_contain(&build->args, "-f") || words_contain(&build->args, "-C"))
		if (!file_is_regular(path_join(arena, build->tree.source, "configure")) &&
		    !file_is_regular(path_join(arena, build->tree.source, "CMakeLists.txt")))
			return true;
	for (int lenient = 0; lenient < 2; lenient++) {
		for (size_t i = 0; i < COUNT_OF(markers); i++) {
			build->system = markers[i].system;
			if (file_is_regular(
				    path_join(arena, build->tree.source, markers[i].file)) &&
			    (lenient || suits_args(build, build->system)))
				return true;
		}
	}
	diag_error(build->builder->diag, build->place, "cannot tell how to build %s",
	           build->tree.source);
	diag_note(build->builder->diag,
	          "it has no configure, configure.ac, CMakeLists.txt, meson.build or Makefile\n"
	          "for a makefile elsewhere, add -f FILE or -C FOLDER to this line\n"
	          "for plain sources, use srcdirs; for any other build, crunchgen record");
	return false;
}

bool system_detect(struct build *build)
{
	if (!choose_system(build))
		return false;
	build->may_export = build->system != SYSTEM_AUTOCONF || autotools_may_export(build);
	return true;
}

static void add_cmake_options(const struct build *build, struct words *argv)
{
	struct arena *arena = build->builder->arena;
	const struct toolchain *toolchain = build->builder->toolchain;

	WORDS_ADD(arena, argv, "cmake", "-S", ".", "-B", "../build", "--no-warn-unused-cli",
	          "-DCMAKE_BUILD_TYPE=None", "-DBUILD_SHARED_LIBS=OFF", "-DBUILD_TESTING=OFF",
	          "-DCMAKE_SKIP_RPATH=ON");
	if (!has_arg(build, "-G"))
		words_add(arena, argv, "-GUnix Makefiles");
	if (toolchain->is_cross)
		WORDS_ADD(arena, argv, "-DCMAKE_SYSTEM_NAME=Linux",
		          arena_printf(arena, "-DCMAKE_SYSTEM_PROCESSOR=%s",
		                       toolchain_processor(arena, toolchain)));
	/* CMake searches by itself, and would find what was built for the system's libc. */
	if (toolchain->has_own_libc && !toolchain->is_cross)
		WORDS_ADD(arena, argv, "-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local",
		          arena_printf(arena,
		                       "-DCMAKE_IGNORE_PATH=/usr/include;/usr/local/include;/lib;"
		                       "/usr/lib;/usr/lib64;/usr/local/lib;/usr/include/%1$s;"
		                       "/usr/lib/%1$s;/lib/%1$s",
		                       toolchain->target));
	if (toolchain->has_own_libc && toolchain->libc)
		words_add(arena, argv,
		          arena_printf(arena, "-DCMAKE_LIBRARY_PATH=%s", toolchain->libc));
}

static void add_meson_options(const struct build *build, struct words *argv)
{
	struct arena *arena = build->builder->arena;

	/* Meson refuses an option that is given in both of its spellings. */
	WORDS_ADD(arena, argv, "meson", "setup", "../build", "-Db_staticpic=false");
	if (!has_arg(build, "--buildtype"))
		words_add(arena, argv, "-Dbuildtype=plain");
	if (!has_arg(build, "--default-library"))
		words_add(arena, argv, "-Ddefault_library=static");
	if (!has_arg(build, "--wrap-mode"))
		words_add(arena, argv, "-Dwrap_mode=nodownload");
	if (build->builder->toolchain->is_cross && !has_arg(build, "--cross-file"))
		words_add(arena, argv, "--cross-file=../cross.ini");
}

struct process system_configure(const struct build *build)
{
	struct arena *arena = build->builder->arena;
	struct process process = { .folder = build_path(build, "tree") };

	switch (build->system) {
	case SYSTEM_AUTOCONF:
		if (!file_starts_with(build_path(build, "tree/configure"), "#!"))
			words_add(arena, &process.argv, "sh");
		words_add(arena, &process.argv, "./configure");
		autotools_add_options(build, &process.argv);
		break;
	case SYSTEM_CMAKE:
		add_cmake_options(build, &process.argv);
		break;
	case SYSTEM_MESON:
		add_meson_options(build, &process.argv);
		break;
	case SYSTEM_MAKE:
		return process;
	}
	words_add_all(arena, &process.argv, &build->args);
	return process;
}

static struct process build_tool(const struct build *build)
{
	struct arena *arena = build->builder->arena;
	bool apart = build->system == SYSTEM_CMAKE || build->system == SYSTEM_MESON;
	struct process process = { .folder = build_path(build, apart ? "build" : "tree") };

	if (apart && file_is_regular(build_path(build, "build/build.ninja")))
		WORDS_ADD(arena, &process.argv, "ninja",
		          arena_printf(arena, "-j%u", jobs_limit(build->builder->jobs)));
	else
		words_add(arena, &process.argv, "make");
	if (build->system == SYSTEM_AUTOCONF)
		autotools_add_make_options(build, &process.argv);
	return process;
}

struct process system_make(const struct build *build)
{
	struct process process = build_tool(build);

	if (build->system == SYSTEM_MAKE)
		words_add_all(build->builder->arena, &process.argv, &build->args);
	words_add_all(build->builder->arena, &process.argv, &build->build_args);
	return process;
}

struct process system_install(const struct build *build)
{
	struct arena *arena = build->builder->arena;
	struct process process = build_tool(build);

	/*
	 * Installing would build what the line chose to leave out. And a hand-written makefile that
	 * ignores DESTDIR would install into the system.
	 */
	if (build->build_args.count || build->system == SYSTEM_MAKE ||
	    (build->system == SYSTEM_AUTOCONF &&
	     !file_contains(arena, build_path(build, "tree/Makefile"), "$(DESTDIR)")))
		return (struct process){};
	const char *stage = arena_printf(arena, "DESTDIR=%s", build_path(build, "stage"));
	/* Such makefiles seldom quote it. */
	if (build->system == SYSTEM_AUTOCONF && text_quote(arena, stage) != stage)
		return (struct process){};
	words_add(arena, &process.argv, "install");
	words_add(arena, build->system == SYSTEM_AUTOCONF ? &process.argv : &process.environment,
	          stage);
	return process;
}
