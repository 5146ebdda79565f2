/* The capture stage: builds each program's objects and says how the program links alone. */
#pragma once

#include "toolchain/toolchain.h"

/* Running "DRIVER ARGS -static -o FILE" in the folder would link the program alone. */
struct link_line {
	struct place place;  /* the config line to blame */
	const char *folder;  /* absolute */
	struct words driver; /* the real compiler driver, such as "musl-gcc" or "ccache g++" */
	struct words args;   /* flags, objects and libraries in order; no -o and no source file */
	const char *package; /* the package that it came from, or null */
};

struct capture {
	const struct toolchain *toolchain;
	struct link_line *lines; /* one for each of the config's programs, in their order */
};

/* work is an absolute folder that exists. jobs is 0 for the default. Null on failure. */
[[nodiscard]] struct capture *capture_run(struct arena *arena, struct diag *diag,
                                          const struct config *config, const char *work,
                                          unsigned jobs);
