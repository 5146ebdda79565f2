/* Linked with --wrap for each of these, it puts the crunch's arena in a separate program. */
#include <stddef.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define THROUGH_ARENA(type, give, name, parameters, arguments)                                     \
	type crunch_##name parameters;                                                             \
	type __real_##name parameters;                                                             \
	type __wrap_##name parameters                                                              \
	{                                                                                          \
		give crunch_##name arguments;                                                      \
	}                                                                                          \
	type crunch_real_##name parameters                                                         \
	{                                                                                          \
		give __real_##name arguments;                                                      \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
THROUGH_ARENA(void *, return, malloc, (size_t size), (size))
THROUGH_ARENA(void *, return, calloc, (size_t count, size_t size), (count, size))
THROUGH_ARENA(void *, return, realloc, (void *block, size_t size), (block, size))
THROUGH_ARENA(void, , free, (void *block), (block))
THROUGH_ARENA(void *, return, aligned_alloc, (size_t align, size_t size), (align, size))
THROUGH_ARENA(void *, return, memalign, (size_t align, size_t size), (align, size))
THROUGH_ARENA(int, return, posix_memalign, (void **to, size_t align, size_t size), (to, align, size))
THROUGH_ARENA(size_t, return, malloc_usable_size, (void *block), (block))
/* clang-format on */
