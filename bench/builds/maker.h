/* Makes the benchmark's files in parallel, and skips those that are up to date. */
#pragma once

#include "base/jobs.h"
#include "cli/job.h"

struct maker {
	struct region *region;
	struct diag *diag;
	const struct job *job;
	const char *folder; /* holds everything made */
	struct jobs *jobs;
};

struct recipe {
	const char *output; /* absolute; its folder is made */
	struct words argv;
	const char *folder;  /* where the command runs, or null */
	struct words inputs; /* besides objects and archives on its command line */
};

struct maker maker_new(struct region *region, struct diag *diag, const struct job *job,
                       const char *folder);
const char *maker_path(const struct maker *maker, const char *folder, const char *name);
/* Queues the recipe for jobs_run. If its command fails there is no output afterwards. */
void maker_add(const struct maker *maker, const struct recipe *recipe);
/* Runs all that is queued, and says whether the output exists. */
[[nodiscard]] bool maker_made(const struct maker *maker, const char *output);
/* Why an output was not made: the first line of its command's messages, and where the rest are. */
const char *maker_problem(const struct maker *maker, const char *output);
/* A file of bench/target, as installed. */
const char *maker_source(const struct maker *maker, const char *name);

/*
 * Compiles sources of bench/target with the config's compiler and flags and then these flags, which
 * end with null. It links unless they hold -c or -E. Null after reporting a failure.
 */
[[nodiscard]] const char *maker_compile(const struct maker *maker, const char *output,
                                        const char *const *sources, const char *const *flags);
#define LIST_OF(...) ((const char *const[]){ __VA_ARGS__, nullptr })

/* Adds what a link needs to be static, or else dynamic, and takes out what says otherwise. */
struct words maker_link_as(struct region *region, const struct words *argv, bool dynamic,
                           bool stripped);
