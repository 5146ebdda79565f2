/* The files of an image. All belong to root and have one date. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/vec.h"

#include <sys/stat.h>

struct image_file {
	const char *path;  /* clean, with no leading slash */
	mode_t mode;       /* the type too */
	const char *bytes; /* a file's contents or a symlink's text, or null to read the source */
	size_t size;
	const char *source; /* the user's file, if it is one */
	dev_t device;
	struct {
		dev_t device;
		ino_t inode;
	} identity; /* of a source with several hard links */
};

/* A zeroed tree is empty. */
struct image_tree {
	VEC(struct image_file *) files;
	struct map by_path;
	bool is_private; /* it holds something that not everyone may read */
};

const struct image_file *tree_find(const struct image_tree *tree, const char *path);
/* Adds the folders above the file too. A file replaces a file, and a folder a folder. */
[[nodiscard]] bool tree_put(struct region *region, struct diag *diag, struct image_tree *tree,
                            struct image_file file);
/* Adds the user's SOURCE or SOURCE:PATH, leaving out the file at skipped. */
[[nodiscard]] bool tree_add(struct region *region, struct diag *diag, struct image_tree *tree,
                            const char *addition, const char *skipped);
/* Sorts by path, which puts each folder before its contents. */
void tree_sort(struct image_tree *tree);
