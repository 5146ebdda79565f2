/*
 * A position in a tree of any depth. Files are reached from their folder's descriptor, so
 * PATH_MAX does not apply and a folder swapped for a link is not followed. Only the innermost few
 * folders stay open; the others are reopened, and checked to be the same, on the way back.
 */
#ifndef PROGS_TRAIL_H
#define PROGS_TRAIL_H

#include "prog.h"

#include <dirent.h>

/* All zero is a trail in the working directory. */
struct trail {
	struct buffer path; /* Of the current file, for messages. */
	const char *name;   /* The end of `path` that names it in the current folder. */
	size_t depth;
	struct buffer levels;
};

/* The current folder. */
int trail_dir(const struct trail *trail);
/* Makes `name`, in the current folder, the current file. */
void trail_select(struct trail *trail, const char *name);
/*
 * Enters the current file, opening it with the flags added (O_NOFOLLOW, O_PATH). Fails with errno,
 * which is ELOOP for a folder inside itself.
 */
bool trail_enter(struct trail *trail, int flags);
/* Leaves the current folder, which becomes the current file. Dies if the tree was moved. */
void trail_leave(struct trail *trail);
void trail_free(struct trail *trail);

/* A record of getdents64(2). */
struct listed {
	uint64_t inode;
	int64_t offset;
	unsigned short size;
	unsigned char type;
	char name[];
};

/* Reads a folder into a buffer aligned for 8 bytes. On failure it holds what could be read. */
bool listing_load(int fd, struct buffer *listing);
/* The record at *offset, which moves on. NULL after the last. */
const struct listed *listing_next(const struct buffer *listing, size_t *offset);

#endif
