/* Suggestions for misspelt words. */
#pragma once

#include "base/words.h"

/* The choice that the fewest edits turn word into, or null if none is close. */
const char *nearest_word(const char *word, const struct words *choices);
