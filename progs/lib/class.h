/* The character classes of the C locale, such as [:alpha:]. */
#pragma once

#include <stddef.h>

/* Its ranges as pairs of first and last bytes, until a last byte of 0. NULL for an unknown name. */
const char *class_ranges(const char *name, size_t size);
