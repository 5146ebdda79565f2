/* What the commands that start from a config share: their options, and what the first passes give.
 */
#pragma once

#include "build/capture/capture.h"
#include "deploy/manifest/manifest.h"

#include <getopt.h>

#define JOB_FLAGS "o:j:q"
/* clang-format off */
#define JOB_OPTIONS { "work", 1, nullptr, 'W' }, { "no-arena", 0, nullptr, 'A' }
/* clang-format on */
#define JOB_HELP                                                                                   \
	"  -o FILE        the binary; by default the config's name less .conf\n"                   \
	"  -j N           run N jobs at once; by default one for each processor\n"                 \
	"  -q             no progress and no warnings\n"                                           \
	"  --work DIR     the folder for intermediate files; by default FILE.work\n"               \
	"  --no-arena     leave out the start-up arena\n"

struct job_options {
	const char *output; /* its basename is the binary's own name */
	const char *work;   /* absolute, once it has been opened */
	unsigned jobs;      /* 0 for the default */
	bool no_arena;      /* as if the config said "arena off" */
	bool no_ordering;   /* leave code in link order, to measure what the layout gains */
	const char *dump;   /* a stage to print on stdout, or null */
};

struct job {
	struct job_options options;
	const struct config *config;
	const struct capture *capture;
};

/* False if the flag is not one of the above, or its argument is bad. */
[[nodiscard]] bool job_take_flag(struct diag *diag, struct job *job, int flag,
                                 const char *argument);
/* Names the output after the config if it has no name, and refuses one that cannot be. */
[[nodiscard]] bool job_choose_output(struct diag *diag, struct job *job);
/* What the binary is to say of itself. */
struct manifest job_manifest(struct region *region, const struct job *job);
