/*
 * Stamps make builds incremental. A step's stamp records a key, which stands for its command and
 * options, and the state of each thing that it depended on. The step can be skipped while all of
 * that is unchanged. A subject of a stamp is one of:
 *
 *     /PATH   a file, which may be absent; or a folder's list of entries
 *     !NAME   the program that PATH leads to by that name, or that there is none
 *     $NAME   a variable of the environment
 */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/trace.h"

#include <sys/stat.h>

struct stamp_entry {
	const char *subject, *state;
};

/* A zeroed stamp is empty. */
struct stamp {
	VEC(struct stamp_entry) entries;
	struct map seen;
};

/* A short text that changes whenever the subject does, and is fit for a file name; "" if absent. */
const char *stamp_state(struct region *region, const char *subject);
const char *stamp_state_of(struct region *region, const struct stat *status);

/* Whether the variable differs between terminals, and changes only messages and temporary files. */
bool stamp_ignores(const char *variable);

/* The first entry for a subject counts. A null state stands for the present one. */
void stamp_add_entry(struct region *region, struct stamp *stamp, struct stamp_entry entry);
/* Records the file's present state, or its absence. Add inputs before reading them. */
void stamp_add(struct region *region, struct stamp *stamp, const char *path);
/* Records the executables that the words of a command name, such as both of "ccache gcc". */
void stamp_add_command(struct region *region, struct stamp *stamp, const struct words *command);
/*
 * Records what a command read or looked for, but not what it wrote, nor anything under the folder
 * skipped unless that is null. If a file changed while the command ran, the stamp is never fresh.
 */
void stamp_add_trace(struct region *region, struct stamp *stamp, const struct trace *trace,
                     const char *skipped);

[[nodiscard]] bool stamp_write(struct region *region, struct diag *diag, const struct stamp *stamp,
                               const char *path, const struct words *key);
/* Adds the entries of the stamp in that file, if there is one. */
void stamp_include(struct region *region, struct stamp *stamp, const char *path);
bool stamp_is_fresh(struct region *region, const char *path, const struct words *key);
/* The same for many stamps, while no step runs. known starts empty, and keeps the states found. */
bool stamp_is_fresh_among(struct region *region, struct map *known, const char *path,
                          const struct words *key);

/* A 128-bit digest of the words, in hexadecimal. */
const char *stamp_digest(struct region *region, const struct words *words);
