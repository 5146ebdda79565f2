/*
 * Relative paths. In the main config they start from the current folder, as in BSD, and from the
 * config's own folder when nothing is there. In an included file they start from that file's.
 */
#pragma once

#include "config/lines.h"

/* Returns the place to look first. *second is another folder or file that exists too, or null. */
const char *paths_candidates(struct region *region, const struct config_line *line,
                             const char *path, const char **second);
/* The first of those, with a warning if there are two. */
const char *paths_resolve(struct region *region, struct diag *diag, const struct config_line *line,
                          const char *path);

/* Appends compiler arguments to list, with the files and folders that they name made absolute. */
void paths_add_arguments(struct region *region, struct diag *diag, const struct config_line *line,
                         const struct words *words, struct words *list);
