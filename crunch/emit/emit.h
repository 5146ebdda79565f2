/*
 * The emit stage writes one object that holds every unit in its place, with a section for each
 * zone. All its symbols are local, so the system linker has only to apply the relocations.
 */
#pragma once

#include "layout/layout.h"
#include "manifest/manifest.h"

/* What the linker script has to provide for. */
struct emitted {
	const char *path;
	bool has_data, has_tls, has_frames, has_exidx;
};

/* Null after reporting. */
[[nodiscard]] struct emitted *emit_run(struct diag *diag, const struct layout *layout,
                                       const struct manifest *manifest, const char *path);
