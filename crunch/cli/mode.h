/* The -m option of the commands that place a binary. */
#pragma once

#include "base/diag.h"

#include <sys/types.h>

/* False after reporting that text is not the mode of an executable. */
[[nodiscard]] bool mode_parse(struct diag *diag, const char *text, mode_t *mode);
