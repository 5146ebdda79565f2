/* The files that commands write: what they may replace, and how they get there in one piece. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

#include <sys/types.h>

/* A file being written beside its final path, which keeps its old contents until the commit. */
struct output {
	FILE *stream;
	const char *path, *temporary;
};

/*
 * The one check of every path that a user gives for an output. A file there is replaced only if it
 * is empty, or is_earlier: the caller recognises it as an earlier output of this kind. Then it
 * cannot be the user's, nor an input of another kind. inputs, unless null, are those of the same
 * kind.
 */
[[nodiscard]] bool output_may_replace(struct diag *diag, const char *path, const char *kind,
                                      bool is_earlier, const struct words *inputs);

/* The umask applies to mode. */
[[nodiscard]] bool output_open(struct region *region, struct diag *diag, struct output *output,
                               const char *path, mode_t mode);
/* Checks every write, and renames the file into place or removes it. */
[[nodiscard]] bool output_commit(struct diag *diag, struct output *output);
void output_discard(struct output *output);
[[nodiscard]] bool file_write(struct region *region, struct diag *diag, const char *path,
                              const void *bytes, size_t size, mode_t mode);

/* From now on, a signal that ends the process first removes the files that are being written. */
void output_clean_up_on_signals();
/* Counts the path among those, until it is let go. Outputs do both by themselves. */
void output_hold(const char *temporary);
void output_let_go(const char *temporary);
