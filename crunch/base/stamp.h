/*
 * Stamps make builds incremental. A step's stamp records a key, which stands for its command and
 * options, and the state of each file that it read, wrote or looked for in vain. The step can be
 * skipped while all of that is unchanged.
 */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/words.h"

/* A zeroed stamp is empty. */
struct stamp {
	struct words entries;
	struct map seen;
};

/* Records the file's present state, or its absence. Add inputs before reading them. */
void stamp_add(struct arena *arena, struct stamp *stamp, const char *path);
/* Records the executables that the words of a command name, such as both of "ccache gcc". */
void stamp_add_command(struct arena *arena, struct stamp *stamp, const struct words *command);
[[nodiscard]] bool stamp_write(struct arena *arena, struct diag *diag, const struct stamp *stamp,
                               const char *path, const struct words *key);
bool stamp_is_fresh(struct arena *arena, const char *path, const struct words *key);

/* A 128-bit digest of the words, in hexadecimal. */
const char *stamp_digest(struct arena *arena, const struct words *words);
