/* The folder that bench commands run in: it has a two-line file f and a three-file folder d. */
#pragma once

#include "base/diag.h"

/* Makes the folder anew. */
[[nodiscard]] bool scratch_make(struct region *region, struct diag *diag, const char *folder);
