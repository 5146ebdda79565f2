/* What the names of a build's inputs say about them. The recorder uses this too. */
#pragma once

#include "base/words.h"

/* Whether -lNAME is one of libc's own libraries. */
bool input_is_part_of_libc(const char *name);
/* Whether a folder of this name holds tests, by custom. */
bool input_is_test_folder(const char *name);
/* Whether the argument names a shared library: libz.so, or libz.so.1.2. */
bool input_is_shared(const char *argument);
/* The static library beside the shared one that the argument names, or else the argument. */
const char *input_prefer_static(struct region *region, const char *folder, const char *argument);
