/* What an experiment works with: the command line's settings and the result that it adds to. */
#pragma once

#include "cli/job.h"
#include "result/result.h"

struct settings {
	struct words operands;
	struct timing timing;
	double confidence, least_effect, threshold; /* as shares */
	struct words statuses;                      /* [NAME=]STATUS */

	/* For commands given on the command line. */
	struct words names; /* by operand; null for one that has none */
	struct words environment, evict;
	const char *prepare;
	bool keep_environment, paired;
	long reference; /* counted from 1 */

	/* For the programs of a config. */
	struct job job;
	struct words builds, peers, benches, only;
	const char *stage_in, *run_in;
	bool mix, no_main, brief;
	long loops, memory_limit;
	const char *preset, *source;

	const char *json, *csv, *runs, *markdown, *html, *svg, *samples, *baseline;
	bool verbose;
};

struct study {
	struct region *region;
	struct diag *diag;
	const struct settings *settings;
	struct result *result;
};

/* An empty trial with the settings' timing. The rest applies where they name no count or time. */
struct trial study_trial(const struct study *study, double seconds, long least, long most);
/* The seconds that one run may take, or 0 for any. */
double study_timeout(const struct study *study);
/* The status that the command of this name should exit with. */
int study_status(const struct study *study, const char *name);
/* Splits a command that the user typed. False after reporting. */
[[nodiscard]] bool study_split(const struct study *study, const char *command, struct words *argv);
/* A column for each counter that the subject has samples of. */
void study_add_counters(struct table *table, const struct trial *trial,
                        const struct subject *subject);
/* If processes cannot be traced here, notes that what needs it is skipped. */
[[nodiscard]] bool study_can_trace(const struct study *study);
/* Records how the ratios' intervals are to be read. */
void study_state_confidence(const struct study *study);
