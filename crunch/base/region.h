/*
 * The tools' allocator. A region frees all its memory at once, and a run mostly has just one.
 * Running out of memory ends the process.
 */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct region;

struct region *region_new();
/* Runs the deferred calls, newest first, and releases all memory. */
void region_free(struct region *region);
void region_defer(struct region *region, void (*release)(void *), void *resource);

/* Zeroed memory for count items; never null. */
[[gnu::malloc, gnu::returns_nonnull]] void *region_alloc(struct region *region, size_t count,
                                                         size_t size);
#define REGION_NEW(region, type) ((type *)region_alloc(region, 1, sizeof(type)))
#define REGION_ARRAY(region, type, count) ((type *)region_alloc(region, count, sizeof(type)))

/* A copy followed by a NUL byte. */
void *region_copy(struct region *region, const void *bytes, size_t size);
char *region_strdup(struct region *region, const char *text);
[[gnu::format(printf, 2, 3)]] char *region_printf(struct region *region, const char *format, ...);
[[gnu::format(printf, 2, 0)]] char *region_vprintf(struct region *region, const char *format,
                                                   va_list args);
