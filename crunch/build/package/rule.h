/*
 * The make rules that compilers write. A trace sees more, but nothing of a compiler that is linked
 * statically, nor of a compile that a cache answers.
 */
#pragma once

#include "base/stamp.h"

/* Adds what the first rule in the file depends on. Relative paths start from the current folder. */
void rule_stamp(struct region *region, struct stamp *stamp, const char *path);
