/* A trial is a set of subjects timed together, each once in every round, and their samples. */
#pragma once

#include "base/diag.h"
#include "base/words.h"
#include "stats/stats.h"
#include "target/runner/plan.h"

enum metric { WALL, USER, SYSTEM, MINOR_FAULTS, MAJOR_FAULTS, PEAK_KIB, READ_KIB, METRIC_COUNT };
enum { MAX_COUNTERS = 8 };

struct step {
	const char *path;
	struct words argv;
	bool untimed;
};

struct subject {
	const char *group; /* the table that it belongs to, or null */
	const char *name;  /* what is run */
	const char *build; /* which build of it, or null */
	VEC(struct step) steps;
	const char *folder; /* where it runs, or null for here */
	const char *cgroup; /* a cgroup.procs file to join, or null */
	struct words environment;
	struct words evict; /* files to drop from the page cache before each run */
	int status;         /* the expected one, or ANY_STATUS */

	struct samples samples[METRIC_COUNT]; /* one for each round */
	struct samples counts[MAX_COUNTERS];
};

struct timing {
	long rounds, warmup, cpu; /* each may be AUTOMATIC, and cpu NO_CPU */
	long least, most;         /* bounds on automatic rounds */
	long seed;
	double seconds; /* that automatic rounds fill */
	double timeout; /* for one run; 0 for none */
	struct words counters;
};

struct trial {
	struct timing timing;
	VEC(struct subject) subjects;
	const char *context; /* carried through the plan to the samples, or null */

	struct words facts; /* NAME=TEXT */
	struct words notes;
};

/* "BUILD: NAME", or the name alone. */
const char *subject_label(struct region *region, const struct subject *subject);
/* Null matches only null. Returns null if there is no such subject. */
const struct subject *trial_find(const struct trial *trial, const char *group, const char *name,
                                 const char *build);

/* Saves the trial for a runner on another machine. */
[[nodiscard]] bool trial_write_plan(struct region *region, struct diag *diag,
                                    const struct trial *trial, const char *path);
/* Times the subjects on this machine, and fills in their samples. */
[[nodiscard]] bool trial_run(struct region *region, struct diag *diag, struct trial *trial);
/* Fills an empty trial from what a runner printed elsewhere. */
[[nodiscard]] bool trial_read(struct region *region, struct diag *diag, struct trial *trial,
                              const char *path);
