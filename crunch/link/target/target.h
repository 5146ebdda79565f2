/*
 * The target stage settles what there is only one of in a binary: the machine, the toolchain of the
 * runtime and the final link, the page size and the shared libraries. Each is derived from all the
 * programs and suits them all, so that their order decides nothing.
 */
#pragma once

#include "link/resolve/resolve.h"

struct target {
	const struct machine *machine;
	bool dynamic;
	const struct link *link; /* the one whose toolchain is used, which has the newest linker */
	struct words
		baseline;   /* compiler flags for code that any of the programs' processors runs */
	uint64_t page;      /* the largest page size that any program allows for */
	struct words flags; /* for the final linker, with any shared libraries */
};

/* Null after reporting two programs that cannot be in one binary. */
[[nodiscard]] const struct target *target_derive(struct region *region, struct diag *diag,
                                                 const struct resolution *const *resolutions,
                                                 size_t count, bool dynamic);
