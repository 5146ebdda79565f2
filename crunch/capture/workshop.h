/* What the files of the capture stage share while they build objects. */
#pragma once

#include "base/jobs.h"
#include "base/stamp.h"
#include "config/config.h"

struct workshop {
	struct arena *arena;
	struct diag *diag;
	const struct config *config;
	const char *work;
	struct jobs *jobs;
	struct words library_folders; /* folders of sources among the libraries, absolute */
	bool has_cxx;                 /* some program is C++, so libraries need unwind tables */
	const char *compiler_stamp;   /* private */
	struct words compiler_key;
};

/* WORK/KIND/NAME, which is made. NULL on failure. */
const char *workshop_folder(struct workshop *workshop, const char *kind, const char *name);

/*
 * What else decides an object besides its command and sources: the compiler behind any wrapper,
 * and the variables that it reads. Sets compiler_key, and compiler_stamp to a file that changes
 * when the compiler does. The stamp of every object holds both.
 */
bool workshop_check_compiler(struct workshop *workshop, struct place place);

/* Queues the making of an archive of the objects, unless it is up to date. */
void workshop_add_archive(struct workshop *workshop, struct place place,
                          const struct words *objects, const char *archive);
