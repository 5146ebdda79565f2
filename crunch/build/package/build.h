/*
 * One package's build, private to this stage. Its home, WORK/packages/NAME, holds:
 *
 *     tree/     the private copy            bin/      the compilers' stand-ins, first in PATH
 *     build/    CMake's or Meson's folder   saved/    link inputs that the build destroyed
 *     stage/    what later packages use     links     the link record
 *     log       all that the build printed
 *
 * and the stamps and notes that make the next build incremental.
 */
#pragma once

#include "base/file.h"
#include "base/jobs.h"
#include "build/package/tree.h"
#include "build/toolchain/toolchain.h"

enum build_system { SYSTEM_AUTOCONF, SYSTEM_CMAKE, SYSTEM_MESON, SYSTEM_MAKE };

/* What all the packages share. */
struct package_builder {
	struct region *region;
	struct diag *diag;
	const struct config *config;
	const struct words *cflags;
	const char *work;
	struct jobs *jobs;
	const struct toolchain *toolchain;
	VEC(struct package_build) builds;
	VEC(struct task) solitary; /* tasks that cannot share job slots, and so run alone */
};

struct package_build {
	struct package_builder *builder;
	struct place place;
	const char *name, *home;
	struct words args, build_args; /* before and after "--" */
	const char *system_name;       /* --build-system=NAME, or null */
	enum build_system system;
	struct tree tree;
	struct stamp sources; /* whose change means running make again */
	struct stamp outside; /* whose change means starting from scratch */
	bool may_export;      /* later packages wait for it */
	bool started, finished;
	bool make_pending;    /* its make is queued or running */
	bool regenerated;     /* autoreconf has been tried */
	bool outdated;        /* a header changed while it was being built */
	struct words old_c;   /* if it is built as old C, the files that showed the need */
	size_t old_compiles;  /* those in the journal before this make */
	struct words imports; /* the notes of earlier packages' exports */
	struct words environment;
};

static inline const char *build_path(const struct package_build *build, const char *name)
{
	return path_join(build->builder->region, build->home, name);
}

/* build.c: the steps, each queued when the one before it ends. */
bool build_is_fresh(struct package_build *build, struct map *states);
[[nodiscard]] bool build_all(struct package_builder *builder);

/* system.c: what differs between build systems. A process with no argv is a step left out. */
[[nodiscard]] bool system_detect(struct package_build *build);
struct process system_configure(const struct package_build *build);
struct process system_make(const struct package_build *build);
struct process system_install(const struct package_build *build);

/* autotools.c */
bool autotools_is_input(const char *name);
bool autotools_is_stale(const struct package_build *build);
/* Whether configure has failed for want of files that autoreconf makes. */
bool autotools_lacks_files(const struct package_build *build);
struct process autotools_regenerate(const struct package_build *build);
void autotools_add_options(const struct package_build *build, struct words *argv);
void autotools_add_make_options(const struct package_build *build, struct words *argv);
bool autotools_may_export(const struct package_build *build);

/* environment.c: sets up the recorder, and fills in build->environment. */
[[nodiscard]] bool environment_prepare(struct package_build *build);
/* The variables of our own environment that change what a build makes. */
void environment_add_to_key(struct region *region, struct words *key);

/* refresh.c: what an edit affects. */
enum refresh { REFRESH_FAILED, REFRESH_DONE, REFRESH_FROM_SCRATCH };
[[nodiscard]] bool refresh_note_configured(const struct package_build *build);
/* Updates the copy, and removes the objects whose sources or headers have changed. */
[[nodiscard]] enum refresh refresh_before_make(struct package_build *build);
/* Saves the links. After a success, checks for stale objects and stamps the outside files. */
[[nodiscard]] enum refresh refresh_after_make(struct package_build *build, bool succeeded);

/* exports.c: HOME/exports tells later packages where this one's libraries are. */
enum export_tag {
	EXPORT_HEADERS = 'I',
	EXPORT_PRIVATE_HEADERS = 'H', /* never to hide one of the system's */
	EXPORT_LIBRARIES = 'L',
	EXPORT_PKGCONFIG = 'P',
	EXPORT_PREFIX = 'R',
	EXPORT_FILE = 'F', /* one that a configure script might look for */
};
bool exports_has_library(const struct package_build *build);
/* From what was installed in stage/, or else from the built tree. */
[[nodiscard]] bool exports_write(const struct package_build *build, bool installed);
