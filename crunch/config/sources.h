/* Which files are sources that crunchgen can compile by itself. */
#pragma once

#include "base/words.h"

enum language { LANGUAGE_NONE, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_ASSEMBLY };

enum language sources_language(const char *path);
/* The paths of the sources directly in a folder, sorted bytewise. Hidden files are left out. */
struct words sources_in(struct region *region, const char *folder);
/* STEM.c, STEM.cc, STEM.S or the like, whichever exists first; or null. */
const char *sources_with_stem(struct region *region, const char *stem);
