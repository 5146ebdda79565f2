#include "base/map.h"

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)XXH3_64bits(key, size))
#define uthash_malloc(size) region_alloc(region, size, 1)
#define uthash_free(pointer, size) ((void)0)
#include <uthash.h>

struct map_entry {
	UT_hash_handle hh;
	union {
		void *value;
		size_t number;
	};
	char key[];
};

void *map_find(const struct map *map, const void *key, size_t size)
{
	struct map_entry *entry;

	HASH_FIND(hh, map->head, key, size, entry);
	return entry ? entry->value : nullptr;
}

static struct map_entry *enter(struct region *region, struct map *map, const void *key, size_t size)
{
	struct map_entry *entry;
	unsigned hash;

	HASH_VALUE(key, size, hash);
	HASH_FIND_BYHASHVALUE(hh, map->head, key, size, hash, entry);
	if (!entry) {
		entry = region_alloc(region, sizeof(*entry) + size, 1);
		memcpy(entry->key, key, size);
		HASH_ADD_KEYPTR_BYHASHVALUE(hh, map->head, entry->key, size, hash, entry);
	}
	return entry;
}

void **map_slot(struct region *region, struct map *map, const void *key, size_t size)
{
	return &enter(region, map, key, size)->value;
}

void *map_get(const struct map *map, const char *key)
{
	return map_find(map, key, strlen(key));
}

void map_put(struct region *region, struct map *map, const char *key, const void *value)
{
	*map_slot(region, map, key, strlen(key)) = (void *)value;
}

size_t map_number(struct region *region, struct map *map, const void *key, size_t size)
{
	struct map_entry *entry = enter(region, map, key, size);

	if (!entry->number)
		entry->number = map_count(map);
	return entry->number - 1;
}

size_t map_find_number(const struct map *map, const void *key, size_t size)
{
	struct map_entry *entry;

	HASH_FIND(hh, map->head, key, size, entry);
	return entry ? entry->number - 1 : SIZE_MAX;
}

size_t map_count(const struct map *map)
{
	return HASH_COUNT(map->head);
}
