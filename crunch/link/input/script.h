/* Libraries that are linker scripts, such as glibc's libm.a: INPUT, GROUP and little else. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

/* Appends the linker arguments that the script stands for. False after reporting. */
[[nodiscard]] bool script_parse(struct region *region, struct diag *diag, const char *path,
                                const char *text, struct words *args);
