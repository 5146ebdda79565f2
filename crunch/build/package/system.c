/* The commands that configure, build and install a package, for each build system. */
#include "base/file.h"
#include "build/package/build.h"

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

static bool has_arg(const struct package_build *build, const char *prefix)
{
	VEC_EACH (arg, &build->args)
		if (text_after(*arg, prefix))
			return true;
	return false;
}

/* Whether the line's arguments could be meant for the system. */
static bool suits_args(const struct package_build *build, enum build_system system)
{
	bool takes_defines = system == SYSTEM_CMAKE || system == SYSTEM_MESON;

	if (has_arg(build, "--enable-") || has_arg(build, "--disable-") || has_arg(build, "--with"))
		return system == SYSTEM_AUTOCONF;
	if (has_arg(build, "-D"))
		return takes_defines;
	return !takes_defines || !build->args.count || has_arg(build, "-");
}

static bool choose_system(struct package_build *build)
{
	struct region *region = build->builder->region;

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
		if (!file_is_regular(path_join(region, build->tree.source, "configure")) &&
		    !file_is_regular(path_join(region, build->tree.source, "CMakeLists.txt")))
			return true;
	for (int lenient = 0; lenient < 2; lenient++) {
		for (size_t i = 0; i < COUNT_OF(markers); i++) {
			build->system = markers[i].system;
			if (file_is_regular(
				    path_join(region, build->tree.source, markers[i].file)) &&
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

bool system_detect(struct package_build *build)
{
	if (!choose_system(build))
		return false;
	build->may_export = build->system != SYSTEM_AUTOCONF || autotools_may_export(build);
	return true;
}

static void add_cmake_options(const struct package_build *build, struct words *argv)
{
	struct region *region = build->builder->region;
	const struct toolchain *toolchain = build->builder->toolchain;

	WORDS_ADD(region, argv, "cmake", "-S", ".", "-B", "../build", "--no-warn-unused-cli",
	          "-DCMAKE_BUILD_TYPE=None", "-DBUILD_SHARED_LIBS=OFF", "-DBUILD_TESTING=OFF",
	          "-DCMAKE_SKIP_RPATH=ON");
	if (!has_arg(build, "-G"))
		words_add(region, argv, "-GUnix Makefiles");
	if (toolchain->is_cross)
		WORDS_ADD(region, argv, "-DCMAKE_SYSTEM_NAME=Linux",
		          region_printf(region, "-DCMAKE_SYSTEM_PROCESSOR=%s",
		                        toolchain_processor(region, toolchain)));
	/* CMake searches by itself, and would find what was built for the system's libc. */
	if (toolchain->has_own_libc && !toolchain->is_cross)
		WORDS_ADD(region, argv, "-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local",
		          region_printf(region,
		                        "-DCMAKE_IGNORE_PATH=/usr/include;/usr/local/include;/lib;"
		                        "/usr/lib;/usr/lib64;/usr/local/lib;/usr/include/%1$s;"
		                        "/usr/lib/%1$s;/lib/%1$s",
		                        toolchain->target));
	if (toolchain->has_own_libc && toolchain->libc)
		words_add(region, argv,
		          region_printf(region, "-DCMAKE_LIBRARY_PATH=%s", toolchain->libc));
}

static void add_meson_options(const struct package_build *build, struct words *argv)
{
	struct region *region = build->builder->region;

	/* Meson refuses an option that is given in both of its spellings. */
	WORDS_ADD(region, argv, "meson", "setup", "../build", "-Db_staticpic=false");
	if (!has_arg(build, "--buildtype"))
		words_add(region, argv, "-Dbuildtype=plain");
	if (!has_arg(build, "--default-library"))
		words_add(region, argv, "-Ddefault_library=static");
	if (!has_arg(build, "--wrap-mode"))
		words_add(region, argv, "-Dwrap_mode=nodownload");
	if (build->builder->toolchain->is_cross && !has_arg(build, "--cross-file"))
		words_add(region, argv, "--cross-file=../cross.ini");
}

struct process system_configure(const struct package_build *build)
{
	struct region *region = build->builder->region;
	struct process process = { .folder = build_path(build, "tree") };

	switch (build->system) {
	case SYSTEM_AUTOCONF:
		if (!file_starts_with(build_path(build, "tree/configure"), "#!"))
			words_add(region, &process.argv, "sh");
		words_add(region, &process.argv, "./configure");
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
	words_add_all(region, &process.argv, &build->args);
	return process;
}

static struct process build_tool(const struct package_build *build)
{
	struct region *region = build->builder->region;
	bool apart = build->system == SYSTEM_CMAKE || build->system == SYSTEM_MESON;
	struct process process = { .folder = build_path(build, apart ? "build" : "tree") };

	if (apart && file_is_regular(build_path(build, "build/build.ninja")))
		WORDS_ADD(region, &process.argv, "ninja",
		          region_printf(region, "-j%u", jobs_limit(build->builder->jobs)));
	else
		words_add(region, &process.argv, "make");
	if (build->system == SYSTEM_AUTOCONF)
		autotools_add_make_options(build, &process.argv);
	return process;
}

struct process system_make(const struct package_build *build)
{
	struct process process = build_tool(build);

	if (build->system == SYSTEM_MAKE)
		words_add_all(build->builder->region, &process.argv, &build->args);
	words_add_all(build->builder->region, &process.argv, &build->build_args);
	return process;
}

struct process system_install(const struct package_build *build)
{
	struct region *region = build->builder->region;
	struct process process = build_tool(build);

	/*
	 * Installing would build what the line chose to leave out. And a hand-written makefile that
	 * ignores DESTDIR would install into the system.
	 */
	if (build->build_args.count || build->system == SYSTEM_MAKE ||
	    (build->system == SYSTEM_AUTOCONF &&
	     !file_contains(region, build_path(build, "tree/Makefile"), "$(DESTDIR)")))
		return (struct process){};
	const char *stage = region_printf(region, "DESTDIR=%s", build_path(build, "stage"));
	/* Such makefiles seldom quote it. */
	if (build->system == SYSTEM_AUTOCONF && text_quote(region, stage) != stage)
		return (struct process){};
	words_add(region, &process.argv, "install");
	words_add(region, build->system == SYSTEM_AUTOCONF ? &process.argv : &process.environment,
	          stage);
	return process;
}
