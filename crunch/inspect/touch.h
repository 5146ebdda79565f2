/* Records a profile: which units the runs of a crunched binary touch. */
#pragma once

#include "inspect/stepper.h"
#include "link/heat/profile.h"
#include "link/layout/layout.h"

/* binary was made from the layout. Null after reporting. */
[[nodiscard]] struct profiler *touch_start(struct region *region, struct diag *diag,
                                           const struct layout *layout, const struct config *config,
                                           const char *binary);
/* Runs a command, which may start the binary any number of times. Returns as stepper_run does. */
int touch_run(struct profiler *profiler, const struct process *command);
struct profile touch_finish(struct profiler *profiler);
