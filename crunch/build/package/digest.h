/* Telling whether a program is still the one that a link made. */
#pragma once

#include "base/region.h"

/*
 * A digest of the code and data of the executable at path, which strip and a change of its rpath
 * leave as it was. Null if the file is absent or has no code. Link records store it.
 */
const char *digest_of_program(struct region *region, const char *path);
