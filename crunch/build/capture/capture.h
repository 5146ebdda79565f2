/* The capture stage: builds each program's objects and says how the program links alone. */
#pragma once

#include "build/package/package.h"

struct capture {
	const struct toolchain *toolchain;
	struct link_line *lines; /* one for each of the config's programs, in their order */
};

/* work is an absolute folder that exists. jobs is 0 for the default. Null on failure. */
[[nodiscard]] struct capture *capture_run(struct region *region, struct diag *diag,
                                          const struct config *config,
                                          const struct toolchain *toolchain,
                                          const struct packages *packages, const char *work,
                                          unsigned jobs);
