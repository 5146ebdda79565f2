/* Writes a result wherever the settings ask, and holds it against the baseline. */
#pragma once

#include "experiments/study.h"

enum { STATUS_REGRESSED = 3 };

/* Finds before any long work that the baseline can be read and the files can be written. */
[[nodiscard]] bool deliver_check(const struct study *study, struct result *baseline);
/* Returns the exit status. */
int deliver(const struct study *study, const struct result *baseline);
