/* What the commands that start from a config share: their options and the first two stages. */
#pragma once

#include "pipeline/pipeline.h"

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

struct job {
	struct pipeline_options options;
	const struct config *config;
	const struct capture *capture;
};

/* False if the flag is not one of the above, or its argument is bad. */
[[nodiscard]] bool job_take_flag(struct diag *diag, struct job *job, int flag,
                                 const char *argument);
/* Reads the config, fills in the default options, and captures the link lines. */
[[nodiscard]] bool job_capture(struct arena *arena, struct diag *diag, struct job *job,
                               const char *config_path);
