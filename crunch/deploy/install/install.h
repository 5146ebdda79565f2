/*
 * Installs a crunched binary and a link for each of its names. The plan is made and checked before
 * anything changes, and every file is renamed into place, so each name works throughout, even while
 * the old binary runs.
 */
#pragma once

#include "deploy/manifest/manifest.h"

#include <sys/types.h>

struct install_options {
	const char *binary, *folder;
	mode_t mode;   /* of the binary; 0 for 0755, or to leave one that is in place alone */
	bool symlinks; /* relative symlinks in place of hard links */
	bool tree;     /* each name in its own folder, such as bin or sbin */
	bool force;    /* replace files that are not this binary's */
	bool dry_run;
	FILE *log; /* receives a line for each change, or null */
};

/* False after reporting. If a file is in the way, nothing has changed. */
[[nodiscard]] bool install_run(struct region *region, struct diag *diag,
                               const struct install_options *options);
