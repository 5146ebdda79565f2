/*
 * The record of objects that makefiles built for us, some of them in the user's own folders. Only
 * a file that is still as we left it counts as ours, and only ours are ever removed.
 */
#pragma once

#include "base/diag.h"

[[nodiscard]] bool made_record(struct region *region, struct diag *diag, const char *work,
                               const char *path);
bool made_by_us(struct region *region, const char *work, const char *path);
[[nodiscard]] bool made_remove_all(struct region *region, struct diag *diag, const char *work);
