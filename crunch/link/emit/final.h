/* The final link runs the system linker, checks what it made, and renames that into place. */
#pragma once

#include "link/emit/emit.h"

struct final_paths {
	const char *work, *twin, *stripped, *output;
};

/* False after reporting, with the output untouched. */
[[nodiscard]] bool final_link(struct region *region, struct diag *diag, const struct graph *graph,
                              const struct emitted *emitted, const struct final_paths *paths,
                              unsigned jobs);
