/* The operand of size and why: a config, a binary that was built here, or a saved report. */
#pragma once

#include "cli/job.h"
#include "inspect/size.h"

/* The operand, or with none the only config in this folder. Null after reporting. */
[[nodiscard]] const char *subject_default(struct region *region, struct diag *diag,
                                          const char *operand);
bool subject_is_binary(struct region *region, const char *path);
/* Its size report. A config is built first, with the job's options. Null after reporting. */
[[nodiscard]] json_t *subject_report(struct region *region, struct diag *diag, struct job job,
                                     const char *path);
