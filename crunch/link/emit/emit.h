/*
 * The emit stage writes one object that holds every unit in its place, with a section for each
 * zone. All its symbols are local, so the system linker has only to apply the relocations.
 */
#pragma once

#include "link/layout/layout.h"

/* What the linker script has to provide for. */
struct emitted {
	const char *path;
	bool has_data, has_tls, has_frames, has_exidx;
};

/* Null after reporting. */
[[nodiscard]] struct emitted *emit_run(struct region *region, struct diag *diag,
                                       const struct layout *layout, const char *manifest,
                                       size_t manifest_size, const char *path);
