/* Visiting every file of a tree, without recursion. */
#ifndef PROGS_WALK_H
#define PROGS_WALK_H

#include "trail.h"

enum {
	WALK_RECURSE = 1,
	WALK_FOLLOW_TOP = 2,  /* Follow a symbolic link given as the operand. */
	WALK_FOLLOW_DEEP = 4, /* Follow those met below it. */
	WALK_FOLLOW = WALK_FOLLOW_TOP | WALK_FOLLOW_DEEP,
	WALK_TYPE_ONLY = 8,   /* Below the operand, `st` need only hold the file's type. */
	WALK_MISSING_OK = 16, /* A file that does not exist is no failure. */
	WALK_SILENT = 32,     /* Count failures without reporting them. */
	WALK_ONE_DEVICE = 64, /* Treat a folder on another file system as empty. */
};

struct visit {
	int dir; /* With `name`, for the *at calls. */
	const char *name;
	const char *path; /* For messages: it may be too long to open. */
	struct stat st;
	size_t depth;
	bool followed; /* A symbolic link here stands for its target. */
	bool foreign;  /* WALK_ONE_DEVICE leaves out its contents. */
	bool leaving;  /* This is a folder's second visit, after its contents. */
	bool marked;   /* The visitor's, kept from a folder's first visit to its second. */
	count_t tally; /* The visitor's to add to. On leaving it includes that of the contents. */
};

/*
 * Calls the visitor for the path and, with WALK_RECURSE, for all below it. A folder is entered,
 * and later left, if its first visit returns true. Failures are reported and the walk carries on.
 * Returns the tally of the whole tree.
 */
count_t walk(const char *path, int flags, bool (*visitor)(struct visit *));
/* The flags for the last of -H, -L and -P, or `otherwise`. */
int walk_follow_options(int otherwise);

#endif
