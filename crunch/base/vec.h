/* Growable arrays in a region. A zeroed one is empty. Growing moves the items. */
#pragma once

#include "base/region.h"

#include <stdlib.h>

/* A vector needs a name only if functions take or return it. */
#define VEC_NAMED(tag, type)                                                                       \
	struct tag {                                                                               \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}
#define VEC(type) VEC_NAMED(, type)

/* Returns the items, moved if need be, with room for wanted ones and a zeroed one after them. */
[[gnu::returns_nonnull]] void *vec_grow(struct region *region, void *items, size_t *capacity,
                                        size_t wanted, size_t size);

#define VEC_RESERVE(region, vec, more)                                                             \
	((vec)->items = vec_grow(region, (vec)->items, &(vec)->capacity, (vec)->count + (more),    \
	                         sizeof(*(vec)->items)))

/* The item is evaluated before the vector grows, so it may refer to the vector. */
#define VEC_PUSH(region, vec, ...)                                                                 \
	do {                                                                                       \
		typeof(*(vec)->items) pushed_item = (__VA_ARGS__);                                 \
		if (!(vec)->items || (vec)->count >= (vec)->capacity)                              \
			VEC_RESERVE(region, vec, 1);                                               \
		(vec)->items[(vec)->count++] = pushed_item;                                        \
	} while (0)

/* A pointer to the item, which like any missing before it is added as zeros. */
#define VEC_AT(region, vec, index)                                                                 \
	__extension__({                                                                            \
		size_t wanted_index = (index);                                                     \
		if (!(vec)->items || wanted_index >= (vec)->count) {                               \
			VEC_RESERVE(region, vec, wanted_index + 1 - (vec)->count);                 \
			(vec)->count = wanted_index + 1;                                           \
		}                                                                                  \
		&(vec)->items[wanted_index];                                                       \
	})

/* Declares item as a pointer to each item in turn. */
#define VEC_EACH(item, vec)                                                                        \
	for (typeof(*(vec)->items) *item = (vec)->items;                                           \
	     (vec)->count && item < (vec)->items + (vec)->count; item++)

#define VEC_SORT(vec, compare)                                                                     \
	((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), compare)      \
	                  : (void)0)

/* Negative, zero or positive, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
