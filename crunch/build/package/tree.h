/*
 * A package is built in a private copy of its tree. Each file of the copy starts with an access
 * time of zero, which later tells whether the build read it.
 */
#pragma once

#include "base/stamp.h"

#include <sys/stat.h>

struct tree_file {
	const char *name;   /* from the top of the tree */
	struct stat status; /* a symlink that leads out of the tree counts as its target */
	const char *target; /* of a symlink that stays one */
};

struct tree {
	const char *source;          /* the user's folder, with no symlink in its path */
	VEC(struct tree_file) files; /* each folder comes before its contents */
};

/* Lists the tree, less version control and the work folder, adding all of it to the stamp. */
[[nodiscard]] bool tree_scan(struct region *region, struct diag *diag, struct place place,
                             struct tree *tree, const char *work, struct stamp *stamp);
/* Makes HOME/tree, which must be absent. */
[[nodiscard]] bool tree_copy(struct region *region, struct diag *diag, const struct tree *tree,
                             const char *home);

struct tree_edit {
	const char *name;
	bool was_read; /* by the build, for all that is known */
};

struct tree_changes {
	bool reshaped; /* files have come or gone, and the copy is left unfinished */
	VEC(struct tree_edit) edits;
};

/* Brings HOME/tree up to date. A file that was only touched is no change. */
[[nodiscard]] bool tree_update(struct region *region, struct diag *diag, const struct tree *tree,
                               const char *home, struct tree_changes *changes);
/* The files of the copy that have been read; none where the file system does not tell. */
struct words tree_files_read(struct region *region, const struct tree *tree, const char *home);
