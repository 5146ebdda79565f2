/*
 * A profile says which functions and data each program touched, in how many of its runs. It knows
 * them by name, so it stays useful when sources change. The format is in crunchgen(1).
 */
#pragma once

#include "link/input/model.h"

struct profile_entry {
	const char *key;
	unsigned runs;
};

struct profile_program {
	const char *name;
	unsigned runs;
	VEC(struct profile_entry) entries;
};

struct profile {
	VEC(struct profile_program) programs;
};

/* What a profile calls the piece: one word. */
const char *profile_key(struct region *region, const struct piece *piece);

/* Both return null after reporting. place is the config line that named the file. */
[[nodiscard]] struct profile *profile_parse(struct region *region, struct diag *diag,
                                            const char *path, const char *text, size_t size);
[[nodiscard]] struct profile *profile_read(struct region *region, struct diag *diag,
                                           struct place place, const char *path);
[[nodiscard]] bool profile_write(struct region *region, struct diag *diag,
                                 const struct profile *profile, const char *path);
