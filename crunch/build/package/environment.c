/*
 * The surroundings of a package's build. Flags reach the compiler through the recorder, not through
 * CFLAGS, so they apply even where a makefile sets its own, and no shell takes them apart. A
 * makefile can read any variable, so the build gets only those that we know of.
 */
#include "base/file.h"
#include "build/driver/arguments.h"
#include "build/package/build.h"
#include "build/package/journal.h"
#include "build/package/notes.h"

#include <string.h>
#include <unistd.h>

/* What a build may be told about its tools and libraries. A change of any builds the package again.
 */
static const char *const deciding[] = { "SOURCE_DATE_EPOCH",
	                                "CPPFLAGS",
	                                "CXXFLAGS",
	                                "ASFLAGS",
	                                "LIBS",
	                                "LDLIBS",
	                                "CPATH",
	                                "C_INCLUDE_PATH",
	                                "CPLUS_INCLUDE_PATH",
	                                "LIBRARY_PATH",
	                                "COMPILER_PATH",
	                                "GCC_EXEC_PREFIX",
	                                "REALGCC",
	                                "AR",
	                                "AS",
	                                "LD",
	                                "NM",
	                                "OBJCOPY",
	                                "OBJDUMP",
	                                "RANLIB",
	                                "READELF",
	                                "STRIP",
	                                "LIBTOOL",
	                                "PKG_CONFIG",
	                                "PKG_CONFIG_PATH",
	                                "PKG_CONFIG_LIBDIR",
	                                "PKG_CONFIG_SYSROOT_DIR",
	                                "CMAKE_PREFIX_PATH",
	                                "CMAKE_LIBRARY_PATH",
	                                "CMAKE_INCLUDE_PATH",
	                                "CMAKE_TOOLCHAIN_FILE",
	                                "CONFIG_SITE",
	                                "ACLOCAL_PATH",
	                                "PERL5LIB",
	                                "PYTHONPATH",
	                                "LD_LIBRARY_PATH",
	                                "HOME",
	                                nullptr };

void environment_add_to_key(struct region *region, struct words *key)
{
	for (const char *const *name = deciding; *name; name++)
		if (getenv(*name))
			WORDS_ADD(region, key, *name, getenv(*name));
}

/* These say only where to work and how to reach a cache or a server. */
static bool is_harmless(const char *entry)
{
	static const char *const starts[] = { "TMPDIR=", "XDG_CACHE_HOME=", "XDG_RUNTIME_DIR=",
		                              "CCACHE_", "SCCACHE_",        "DISTCC_",
		                              "ICECC_" };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (text_after(entry, starts[i]))
			return true;
	return false;
}

/* Of our own variables, a build gets those above, and those that the compiler or its wrapper reads.
 */
static void inherit(struct package_build *build)
{
	struct region *region = build->builder->region;
	struct stamp compiler = {};
	struct words names = {};

	stamp_include(region, &compiler, build->builder->toolchain->stamp);
	VEC_EACH (entry, &compiler.entries)
		if (*entry->subject == '$' &&
		    !TEXT_IS(entry->subject + 1, "CFLAGS", "LDFLAGS", "CPP", "MAKE", "DESTDIR"))
			words_add(region, &names, entry->subject + 1);
	for (char **entry = environ; *entry; entry++) {
		const char *name = region_copy(region, *entry, strcspn(*entry, "="));
		bool is_set = false;

		VEC_EACH (ours, &build->environment)
			is_set |= strncmp(*ours, *entry, strlen(name) + 1) == 0;
		if (!is_set && (text_in_list(name, deciding) || is_harmless(*entry) ||
		                words_contain(&names, name)))
			words_add(region, &build->environment, *entry);
	}
}

/* Whether the package's own line chooses how it is optimised. */
static bool line_sets_flags(const struct package_build *build)
{
	VEC_EACH (arg, &build->args)
		if ((strstr(*arg, "FLAGS") && strstr(*arg, "-O")) || strstr(*arg, "BUILD_TYPE") ||
		    strstr(*arg, "buildtype") || strstr(*arg, "optimization"))
			return true;
	return false;
}

/* Exceptions may pass through the C parts of a package that has C++ ones. */
static bool may_throw(const struct package_build *build)
{
	if (!build->builder->toolchain->cxx.count)
		return false;
	VEC_EACH (file, &build->tree.files) {
		const char *dot = strrchr(file->name, '.');

		if (dot && TEXT_IS(dot, ".cc", ".cpp", ".cxx", ".C") &&
		    !strstr(file->name, "tests/"))
			return true;
	}
	return false;
}

/*
 * A package knows best what its code needs, such as -fPIC or -std, so most flags go before its own.
 * Search paths go after, as CFLAGS would, and so do macros and -O, which the config decides.
 */
static void add_compile_flags(const struct package_build *build, struct words *settings)
{
	struct region *region = build->builder->region;
	const char *map = region_printf(region, "-ffile-prefix-map=%s=.", build->builder->work);
	struct arguments flags = arguments_parse(region, build->builder->cflags);

	if (!words_contain(build->builder->cflags, map))
		notes_add(region, settings, SETTING_BEFORE, map);
	VEC_EACH (flag, &flags) {
		struct words words = {};

		argument_add(region, &words, flag);
		notes_add_all(region, settings,
		              TEXT_IS(flag->option, "-I", "-D", "-U") ? SETTING_AFTER
		                                                      : SETTING_BEFORE,
		              &words);
		if (text_after(flag->word, "-O") && !line_sets_flags(build))
			notes_add(region, settings, SETTING_OPTIMISE, flag->word);
	}
	if (may_throw(build) &&
	    !words_contain(&build->builder->config->cflags, "-fno-asynchronous-unwind-tables"))
		notes_add(region, settings, SETTING_BEFORE, "-fasynchronous-unwind-tables");
}

static void add_imports(const struct package_build *build, struct words *settings,
                        enum export_tag export, enum setting_tag setting, const char *flag)
{
	struct region *region = build->builder->region;
	struct words folders = notes_select(region, &build->imports, export);

	VEC_EACH (folder, &folders)
		notes_add(region, settings, setting, region_printf(region, "%s%s", flag, *folder));
}

static struct words make_settings(const struct package_build *build)
{
	struct region *region = build->builder->region;
	const struct config *config = build->builder->config;
	const struct toolchain *toolchain = build->builder->toolchain;
	const char *kernel = toolchain->headers;
	struct words settings = {};

	notes_add(region, &settings, SETTING_MODE, config->libs_so.count ? "dynamic" : "static");
	notes_add_all(region, &settings, SETTING_CC, &toolchain->cc);
	/* CMake wants a C++ compiler even for C, and a C compiler can pass for one. */
	notes_add_all(region, &settings, SETTING_CXX,
	              toolchain->cxx.count ? &toolchain->cxx : &toolchain->cc);
	notes_add_all(region, &settings, SETTING_OLD_C, &toolchain->old_c);
	if (build->old_c.count)
		notes_add(region, &settings, SETTING_IS_OLD, "");
	add_compile_flags(build, &settings);
	add_imports(build, &settings, EXPORT_HEADERS, SETTING_AFTER, "-isystem");
	if (kernel)
		notes_add(region, &settings, SETTING_AFTER,
		          region_printf(region, "-idirafter%s", kernel));
	add_imports(build, &settings, EXPORT_PRIVATE_HEADERS, SETTING_AFTER, "-idirafter");
	add_imports(build, &settings, EXPORT_LIBRARIES, SETTING_LINK, "-L");
	notes_add_all(region, &settings, SETTING_LINK, &config->ldflags);
	return settings;
}

static bool write_script(const struct package_build *build, const char *name, const char *body)
{
	struct region *region = build->builder->region;
	const char *text = region_printf(region, "#!/bin/sh\n%s\n", body);

	return file_write(region, build->builder->diag, build_path(build, name), text, strlen(text),
	                  0777);
}

static bool make_stand_ins(const struct package_build *build)
{
	struct region *region = build->builder->region;
	struct diag *diag = build->builder->diag;
	const char *target = build->builder->toolchain->target;
	const char *bin = build_path(build, "bin"),
		   *pkg_config = process_find(region, "pkg-config");
	struct words compilers = {};
	/* A cache in front of the recorder would miss its flags. The config's is behind it. */
	const char *launch = "case $1 in -*) exit 0 ;; esac\nexec \"$@\"";
	/* No manual goes into the binary, so the want of this tool should not stop a build. */
	const char *no_manual = "while [ $# != 0 ]; do\n"
				"\tcase $1 in -o | --output) : >\"$2\" ;; esac\n"
				"\tcase $1 in --output=*) : >\"${1#*=}\" ;; esac\n"
				"\tshift\n"
				"done";

	WORDS_ADD(region, &compilers, "cc", "gcc", "clang", "musl-gcc", "c++", "g++", "clang++",
	          region_printf(region, "%s-gcc", target), region_printf(region, "%s-g++", target));
	if (!file_make_folders(region, diag, bin))
		return false;
	VEC_EACH (name, &compilers)
		if (!file_symlink(diag, "../recorder", path_join(region, bin, *name)))
			return false;
	if (pkg_config && !build->builder->config->libs_so.count &&
	    !write_script(build, "bin/pkg-config",
	                  region_printf(region, "exec %s --static \"$@\"",
	                                text_quote(region, path_absolute(region, pkg_config)))))
		return false;
	if (!process_find(region, "help2man") && !write_script(build, "bin/help2man", no_manual))
		return false;
	return write_script(build, "bin/ccache", launch) &&
	       write_script(build, "bin/sccache", launch);
}

static bool prepare_cross(struct package_build *build)
{
	struct region *region = build->builder->region;
	const char *processor = toolchain_processor(region, build->builder->toolchain);
	const char *family = text_after(processor, "arm") ? "arm" : processor;
	const char *native = process_find(region, "cc");
	bool big = text_ends_with(processor, "eb") || text_ends_with(processor, "_be") ||
	           TEXT_IS(processor, "s390x", "mips", "mips64", "powerpc", "powerpc64", "sparc64");
	const char *text =
		region_printf(region,
	                      "[binaries]\nc = 'cc'\ncpp = 'c++'\nar = 'ar'\n"
	                      "pkgconfig = 'pkg-config'\n[host_machine]\nsystem = 'linux'\n"
	                      "cpu_family = '%s'\ncpu = '%s'\nendian = '%s'\n",
	                      family, processor, big ? "big" : "little");

	/* Helpers that the build runs are for this machine. */
	if (native)
		WORDS_ADD(region, &build->environment,
		          region_printf(region, "CC_FOR_BUILD=%s", native),
		          region_printf(region, "BUILD_CC=%s", native),
		          region_printf(region, "HOSTCC=%s", native));
	return file_write(region, build->builder->diag, build_path(build, "cross.ini"), text,
	                  strlen(text), 0666);
}

static void add_search_path(struct package_build *build, const char *variable,
                            enum export_tag export)
{
	struct region *region = build->builder->region;
	struct words folders = notes_select(region, &build->imports, export);

	if (folders.count)
		words_add(region, &build->environment,
		          process_prepend(region, variable, words_join(region, &folders, ":")));
}

bool environment_prepare(struct package_build *build)
{
	struct package_builder *builder = build->builder;
	struct region *region = builder->region;
	struct words settings = make_settings(build), *environment = &build->environment;

	if (strchr(build->home, ':'))
		return diag_error(
			builder->diag, build->place,
			"cannot build in %s: PATH cannot hold a ':'; choose another --work",
			build->home);
	*environment = (struct words){};
	WORDS_ADD(region, environment, "CC=cc", "CXX=c++", "LANG=C.UTF-8", "TZ=UTC",
	          "FORCE_UNSAFE_CONFIGURE=1",
	          /* CMake 4 refuses a project that asks for the behaviour of an older one. */
	          "CMAKE_POLICY_VERSION_MINIMUM=3.5", jobs_makeflags(builder->jobs),
	          process_prepend(region, "PATH", build_path(build, "bin")),
	          /* A repository around the work folder is not the package's. */
	          region_printf(region, "GIT_CEILING_DIRECTORIES=%s", build->home));
	/* Set but empty, these keep configure from adding "-g -O2". */
	bool is_autoconf = build->system == SYSTEM_AUTOCONF;
	if (is_autoconf)
		words_add(region, environment, "CFLAGS=");
	if (is_autoconf && !getenv("CXXFLAGS"))
		words_add(region, environment, "CXXFLAGS=");
	if (builder->toolchain->has_own_libc && !getenv("PKG_CONFIG_LIBDIR"))
		words_add(region, environment,
		          region_printf(region, "PKG_CONFIG_LIBDIR=%s", build_path(build, "bin")));
	add_search_path(build, "PKG_CONFIG_PATH", EXPORT_PKGCONFIG);
	add_search_path(build, "CMAKE_PREFIX_PATH", EXPORT_PREFIX);
	add_search_path(build, "CMAKE_LIBRARY_PATH", EXPORT_LIBRARIES);
	add_search_path(build, "CMAKE_INCLUDE_PATH", EXPORT_PRIVATE_HEADERS);
	/* Hand-written makefiles that use libtool expect to be told of it. */
	if (build->system == SYSTEM_MAKE && !builder->toolchain->is_cross && !getenv("LIBTOOL") &&
	    process_find(region, "libtool"))
		words_add(region, environment, "LIBTOOL=libtool");
	inherit(build);
	return journal_prepare(region, builder->diag, build->home, &settings) &&
	       make_stand_ins(build) && (!builder->toolchain->is_cross || prepare_cross(build));
}
