/* Copying files and trees, for cp and for mv between file systems. */
#ifndef PROGS_COPY_H
#define PROGS_COPY_H

#include "prog.h"

struct copy_rules {
	int walk_flags;
	bool preserve;   /* Owner, mode, ACLs and times. */
	bool hard_links; /* Files that are linked together stay so. */
	bool attributes; /* The other extended attributes too, such as capabilities. */
	bool force;      /* Replace a file that cannot be opened. */
	bool link;       /* Make hard links, not copies. */
	bool symlink;    /* Make symbolic links, not copies. */
	bool verbose;
	bool moving; /* Files are flushed to disk, and what cannot be preserved is only noted. */
};

/*
 * Copies `source` to `target`, which the caller may then rename to `final`. Existing files are
 * treated as lib/target.h says. Returns whether all was copied, having reported what was not.
 */
bool copy_tree(const char *source, const char *target, const char *final,
               const struct copy_rules *rules);

#endif
