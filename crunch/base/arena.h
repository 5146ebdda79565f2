/* One arena per run owns all memory. Running out of it ends the process. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena;

struct arena *arena_new();
/* Runs the deferred calls, newest first, and releases all memory. */
void arena_free(struct arena *arena);
void arena_defer(struct arena *arena, void (*release)(void *), void *resource);

/* Zeroed memory for count items; never null. */
[[gnu::malloc, gnu::returns_nonnull]] void *arena_alloc(struct arena *arena, size_t count,
                                                        size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* A copy followed by a NUL byte. */
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_strdup(struct arena *arena, const char *text);
[[gnu::format(printf, 2, 3)]] char *arena_printf(struct arena *arena, const char *format, ...);
[[gnu::format(printf, 2, 0)]] char *arena_vprintf(struct arena *arena, const char *format,
                                                  va_list args);
