/* The pool reads each input file once, and each archive member when it is first wanted. */
#pragma once

#include "base/stamp.h"
#include "link/input/archive.h"

/* Exactly one of object, archive and script is set. */
struct input_file {
	const char *path;
	const struct object *object;
	struct archive *archive;
	const struct words *script; /* the linker arguments that it stands for */
};

struct pool {
	struct region *region;
	struct diag *diag;
	struct model *model;
	struct stamp stamp; /* every file read or looked for */
	struct map by_path, by_inode, present;
};

struct pool *pool_new(struct region *region, struct diag *diag);
bool pool_has_file(struct pool *pool, const char *path);
/* The functions below return null after reporting. */
[[nodiscard]] const struct input_file *pool_open(struct pool *pool, const char *path);
[[nodiscard]] const struct object *pool_member(struct pool *pool, struct archive *archive,
                                               size_t index);
/* A second copy, for a link that names one file twice. */
[[nodiscard]] const struct input_file *pool_open_again(struct pool *pool, const char *path);
