/* Copying files and trees, for cp and for mv between file systems. */
#ifndef PROGS_COPY_H
#define PROGS_COPY_H

#include "prog.h"

/* What a copy keeps of its source, in the order of the words of cp --preserve. */
enum {
	KEEP_MODE = 1, /* With the ACLs. */
	KEEP_OWNER = 2,
	KEEP_TIMES = 4,
	KEEP_LINKS = 8,       /* Files that are linked together stay so. */
	KEEP_ATTRIBUTES = 16, /* The other extended attributes, such as capabilities. */
	KEEP_STATUS = KEEP_MODE | KEEP_OWNER | KEEP_TIMES,
	KEEP_ALL = 31,
};

struct copy_rules {
	int walk_flags, keep;
	bool remove_first; /* Replace every file, and write into none. */
	bool force;        /* Replace a file that cannot be opened. */
	bool link;         /* Make hard links, not copies. */
	bool symlink;      /* Make symbolic links, not copies. */
	bool verbose;
	bool moving; /* Files are flushed to disk, and what cannot be preserved is only noted. */
};

/*
 * Copies `source` to `target`, which the caller may then rename to `final`. Existing files are
 * treated as lib/target.h says. Returns whether all was copied, having reported what was not.
 */
bool copy_tree(const char *source, const char *target, const char *final,
               const struct copy_rules *rules);
/*
 * As copy_tree, where `target` is a folder followed by all of `source`. The folders on the way are
 * made as copies of those on the way to the source.
 */
bool copy_with_parents(const char *source, const char *target, const struct copy_rules *rules);

#endif
