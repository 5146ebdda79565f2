/* The link stage runs the system linker, checks what it made, and renames that into place. */
#pragma once

#include "emit/emit.h"

struct final_paths {
	const char *work, *twin, *stripped, *output;
};

/* Adds the files that it reads to the stamp. False after reporting, with the output untouched. */
bool final_link(struct diag *diag, const struct graph *graph, const struct emitted *emitted,
                const struct final_paths *paths, struct stamp *stamp, unsigned jobs);
