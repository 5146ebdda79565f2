#include "base/vec.h"

#include <string.h>

void *vec_grow(struct region *region, void *items, size_t *capacity, size_t wanted, size_t size)
{
	if (items && wanted <= *capacity)
		return items;
	size_t room = wanted > 2 * *capacity + 3 ? wanted : 2 * *capacity + 3;
	void *moved = region_alloc(region, room + 1, size);

	if (items)
		memcpy(moved, items, *capacity * size);
	*capacity = room;
	return moved;
}
