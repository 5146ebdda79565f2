/*
 * Tells an installation's own files from others', with no record kept: a file is its own if it is
 * any build of a crunched binary of the same name, or a symlink straight to the installed one, or
 * from an alias to its program.
 */
#pragma once

#include "base/map.h"
#include "deploy/manifest/manifest.h"

#include <sys/stat.h>

/* One build of the binary. */
struct installed_build {
	const struct manifest *manifest;
	struct map names; /* to their struct manifest_name */
};

struct owner {
	struct region *region;
	const char *name;                           /* the binary's own */
	const char *path;                           /* where it installs */
	VEC(const struct installed_build *) builds; /* those met so far */
	struct map by_inode;                        /* private */
};

/* The build that the file at path is, or null. status is from lstat. */
const struct installed_build *owner_find_build(struct owner *owner, const char *path,
                                               const struct stat *status);
/* Whether path is the symlink that an installation would make there, to lead to target. */
bool owner_leads_to(const struct owner *owner, const char *path, const char *target);
/* Whether it is a symlink of either kind. */
bool owner_made_symlink(struct owner *owner, const char *path);
