/* What the files of the capture stage share while they build objects. */
#pragma once

#include "base/jobs.h"
#include "base/stamp.h"
#include "build/toolchain/toolchain.h"

struct capture_context {
	struct region *region;
	struct diag *diag;
	const struct config *config;
	const struct toolchain *toolchain;
	const char *work;
	struct jobs *jobs;
	struct map states;            /* of files, while compiles are being queued */
	struct words library_folders; /* folders of sources among the libraries, absolute */
	bool has_cxx;                 /* some program is C++, so libraries need unwind tables */
};

/* WORK/KIND/NAME, which is made. Null on failure. */
[[nodiscard]] const char *context_folder(struct capture_context *context, const char *kind,
                                         const char *name);

/* Queues the making of an archive of the objects, unless it is up to date. */
void context_add_archive(struct capture_context *context, struct place place,
                         const struct words *objects, const char *archive);
