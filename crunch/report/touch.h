/* Records a profile: which units the runs of a crunched binary touch. */
#pragma once

#include "layout/layout.h"
#include "profile/profile.h"
#include "report/trace.h"

/* binary was made from the layout. Null after reporting. */
[[nodiscard]] struct recorder *touch_start(struct diag *diag, const struct layout *layout,
                                           const struct config *config, const char *binary);
/* Runs a command, which may start the binary any number of times. Returns as trace_run does. */
int touch_run(struct recorder *recorder, const struct process *command);
struct profile touch_finish(struct recorder *recorder);
