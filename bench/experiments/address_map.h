/* What the addresses of an executable are called. */
#pragma once

#include "elf/executable.h"

struct address_map {
	const struct executable *executable;
	struct executable_symbols symbols;
};

/* Null after reporting why the file is not an executable. */
[[nodiscard]] struct address_map *address_map_read(struct region *region, struct diag *diag,
                                                   const char *path);
/*
 * The symbols that cover an address, joined by '|' where they overlap; "after NAME" between
 * symbols; null before the first or outside the segments.
 */
const char *address_map_name(struct region *region, const struct address_map *map,
                             uint64_t address);
