/* What cp, mv and ln share: the meaning of their last operand, and when a file may be replaced. */
#ifndef PROGS_TARGET_H
#define PROGS_TARGET_H

#include "prog.h"

enum {
	TARGET_FOLLOW = 1,  /* A link to a folder counts as a folder. */
	TARGET_PARENTS = 2, /* A source keeps its whole path below the folder. */
};

/*
 * Calls `act` for each source with the path it is to get, heeding -t and -T. A source never
 * replaces what an earlier one has just become.
 */
void target_each(char **operands, int flags, bool (*act)(const char *source, const char *target));
/* Whether -n, -u or the answer to -i say to leave an existing file alone. -u skips no folder. */
bool target_is_kept(const struct stat *source, const struct stat *target, const char *path);
/* Whether the target is the source, or the file that a source which is a link leads to. */
bool target_is_source(int dir, const char *name, const struct stat *source,
                      const struct stat *target);
/* Sets `folder` to the folder that holds the path, with a final slash. */
void target_folder(const char *path, struct buffer *folder);
/* Sets `temporary` to an unused name beside the path. */
void target_temporary(const char *path, struct buffer *temporary);

#endif
