/* Where a finished executable lies in memory, and what its addresses are called. */
#pragma once

#include "base/vec.h"
#include "elf/executable.h"

#include <stdint.h>

struct mapped_segment {
	uint64_t address, offset, file_size, memory_size;
	bool writable;
};

struct mapped_symbol {
	const char *name;
	uint64_t address, size;
};

struct address_map {
	uint64_t entry, file_size;
	bool dynamic;
	VEC(struct mapped_segment) segments;
	VEC(struct mapped_symbol) symbols; /* functions and variables, by address */
};

/* Null after reporting why the file is not an executable. */
[[nodiscard]] struct address_map *address_map_read(struct arena *arena, struct diag *diag,
                                                   const char *path);

/*
 * The symbols that cover an address, joined by '|' where they overlap; "after NAME" between
 * symbols; null before the first or outside the segments.
 */
const char *address_map_name(struct arena *arena, const struct address_map *map, uint64_t address);
