/* What an installation has to change. Making the plan changes nothing. */
#pragma once

#include "deploy/install/install.h"

struct install_link {
	const char *path, *target;
	bool symbolic;
};

/* Paths are absolute and pass through no symlink. */
struct install_plan {
	const char *binary;
	bool in_place;                  /* the file to install is already there */
	struct words folders;           /* to make */
	VEC(struct install_link) links; /* to make or replace */
	struct words stale;             /* to remove */
};

/* Null after reporting every file that is in the way. */
[[nodiscard]] struct install_plan *plan_installation(struct region *region, struct diag *diag,
                                                     const struct manifest *manifest,
                                                     const struct install_options *options);
