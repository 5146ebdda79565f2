/* Choosing files by name, for grep's --include and --exclude. An empty buffer lets all pass. */
#ifndef PROGS_FILTER_H
#define PROGS_FILTER_H

#include "prog.h"

/* `glob` must last. */
void filter_add(struct buffer *filter, const char *glob, bool include);
/*
 * The last glob that fits the path, or what follows any slash in it, decides. If none fits, the
 * path passes unless the first glob was one to include.
 */
bool filter_passes(const struct buffer *filter, const char *path);

#endif
