/* The work folder, which one build at a time may use, and which knows if its output is fresh. */
#pragma once

#include "base/stamp.h"
#include "cli/job.h"

/* OUTPUT.work, unless work names another. It is absolute. */
const char *work_folder(struct region *region, const char *output, const char *work);
/* Makes that folder and waits for its lock, which is held until the region is freed. Or null. */
[[nodiscard]] const char *work_open(struct region *region, struct diag *diag, const char *output,
                                    const char *work);

/* The paths of the folder's copy of the output, and of the unstripped twin. */
const char *work_stripped(struct region *region, const char *work);
const char *work_twin(struct region *region, const struct job_options *options);

/* False after reporting that the output's path holds something other than a crunched binary. */
[[nodiscard]] bool work_may_write(struct region *region, struct diag *diag,
                                  const struct job_options *options);
/* Whether linking the job again would give the output as it is. */
bool work_is_fresh(struct region *region, const struct job *job);
/* After a link. stamp has the files that it read. */
[[nodiscard]] bool work_note_fresh(struct region *region, struct diag *diag, const struct job *job,
                                   struct stamp *stamp);
