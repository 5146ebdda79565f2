/* The passes from a config to the finished binary. passes.c lists them all, in order. */
#pragma once

#include "cli/job.h"
#include "link/layout/layout.h"

/* Reads the config, opens the work folder, and goes on to passes_capture. */
[[nodiscard]] bool passes_start(struct region *region, struct diag *diag, struct job *job,
                                const char *config_path);
/* From job->config to job->capture: builds every program's objects, and finds its link line. */
[[nodiscard]] bool passes_capture(struct region *region, struct diag *diag, struct job *job);
/* From the link lines to the output, unless that is up to date. */
[[nodiscard]] bool passes_link(struct region *region, struct diag *diag, const struct job *job);
/* The same passes up to the layout, which write no output. Null on failure. */
[[nodiscard]] const struct layout *passes_plan(struct region *region, struct diag *diag,
                                               const struct job *job);
