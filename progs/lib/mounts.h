/* Tables of mounts, in the format of fstab(5). */
#ifndef PROGS_MOUNTS_H
#define PROGS_MOUNTS_H

#include "prog.h"

#define MOUNTS_LIVE "/proc/self/mounts"

struct mount {
	const char *source, *target, *type, *options;
};

struct mounts {
	struct mount *items;
	size_t count;
};

/* Fails with errno and an empty table. */
bool mounts_load(const char *path, struct mounts *table);
/* The last entry mounted on the path or, failing that, from it. NULL if there is none. */
const struct mount *mounts_find(const struct mounts *table, const char *path);
/* Whether a type passes a list as -t takes it: "ext4,vfat", "noproc,sysfs", or NULL for any. */
bool mounts_type_passes(const char *type, const char *list);
/* Unmounts or, with `or_read_only`, settles for a read-only mount. Reports a failure. */
bool mounts_release(const char *target, int flags, bool or_read_only);
/* Releases all that pass `types`, innermost first, but for the root and the kernel's own. */
void mounts_release_all(const char *types, int flags, bool or_read_only);

#endif
