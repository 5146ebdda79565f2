/* A hash table from byte strings to pointers. It cannot be walked: order comes from vectors. */
#pragma once

#include "base/region.h"

/* A zeroed map is empty. */
struct map {
	struct map_entry *head;
};

void *map_find(const struct map *map, const void *key, size_t size);
/* Where the key's value is kept: null there means the key is new. The key is copied. */
void **map_slot(struct region *region, struct map *map, const void *key, size_t size);

/* The same with string keys. */
void *map_get(const struct map *map, const char *key);
void map_put(struct region *region, struct map *map, const char *key, const void *value);

/* Numbers the distinct keys 0, 1, 2... in the order first seen. Do not mix with other values. */
size_t map_number(struct region *region, struct map *map, const void *key, size_t size);
/* The number that map_number has given the key, or SIZE_MAX. */
size_t map_find_number(const struct map *map, const void *key, size_t size);
size_t map_count(const struct map *map);
