/* The dependency file that a compiler's -MD writes. */
#pragma once

#include "base/words.h"

/* The first rule's first target, then its prerequisites, from folder. Empty if there is no rule. */
struct words rule_read(struct arena *arena, const char *path, const char *folder);
