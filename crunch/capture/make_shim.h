/*
 * A program's makefile compiles through shims: scripts that put our flags before its own and the
 * config's after them, and that note which files each compilation reads.
 */
#pragma once

#include "capture/workshop.h"

#include <time.h>

struct make_shims {
	struct words variables; /* CC=... and CXX=..., for make's command line */
	const char *path;       /* PATH=..., for its environment */
	const char *text;       /* of the scripts, which stands for the flags */
};

struct make_note {
	struct words rule; /* as rule_read gives it */
	struct timespec started;
};

/* Writes the shims under folder, and forgets the notes of the last run. */
[[nodiscard]] bool make_shim_write(struct workshop *workshop, const char *folder,
                                   const struct words *c_flags, const struct words *cxx_flags,
                                   struct make_shims *shims);
/* From each compiled object's real path to its struct make_note. */
struct map make_shim_read_rules(struct arena *arena, const char *folder);
bool make_shim_compiled_cxx(struct arena *arena, const char *folder);
