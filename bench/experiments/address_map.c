#include "experiments/address_map.h"

#include "base/words.h"

enum { MOST_NAMES = 3 };

struct address_map *address_map_read(struct region *region, struct diag *diag, const char *path)
{
	struct address_map *map = REGION_NEW(region, struct address_map);
	const char *problem;

	if (!(map->executable = executable_open(region, path, &problem))) {
		diag_error(diag, IN_FILE(path), "cannot read the executable: %s", problem);
		return nullptr;
	}
	map->symbols = executable_symbols(region, map->executable);
	return map;
}

const char *address_map_name(struct region *region, const struct address_map *map, uint64_t address)
{
	const char *nearest = nullptr;
	struct words names = {};
	bool inside = false;

	VEC_EACH (segment, &map->executable->segments)
		inside |=
			segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz;
	for (size_t i = inside ? map->symbols.count : 0; i-- > 0 && names.count <= MOST_NAMES;) {
		const struct executable_symbol *symbol = &map->symbols.items[i];

		if (symbol->address > address)
			continue;
		nearest = nearest ? nearest : symbol->name;
		if ((address - symbol->address < symbol->size || address == symbol->address) &&
		    !words_contain(&names, symbol->name))
			words_add(region, &names, names.count < MOST_NAMES ? symbol->name : "...");
	}
	if (names.count)
		return words_join(region, &names, "|");
	return nearest ? region_printf(region, "after %s", nearest) : nullptr;
}
