/* A table keyed by a file's device and inode. All zero is an empty one. */
#ifndef PROGS_INODES_H
#define PROGS_INODES_H

#include "prog.h"

struct inodes {
	struct inode_slot *slots;
	size_t room, count;
};

/* The value stored for the file, or NULL. */
void *inodes_get(const struct inodes *table, const struct stat *st);
/* `value` must not be NULL. */
void inodes_put(struct inodes *table, const struct stat *st, void *value);

#endif
