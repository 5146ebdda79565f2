#include "install/placement.h"

#include "base/file.h"

#include <string.h>

struct placement placement_make(struct arena *arena, const struct manifest *manifest, bool tree,
                                const char *flat)
{
	struct placement placement = { .binary = path_join(arena, tree ? "bin" : flat,
		                                           manifest->binary) };
	struct map by_name = {}, is_alias = {};

	VEC_EACH (name, &manifest->names) {
		const char *path = path_join(arena, tree ? name->folder : flat, name->name);

		map_put(arena, &is_alias, name->name, name->alias_of);
		if (strcmp(name->name, manifest->binary) == 0)
			placement.binary = path;
		else if (!name->hidden)
			words_add(arena, &placement.links, path);
	}
	VEC_EACH (link, &placement.links)
		map_put(arena, &by_name, path_base(*link), *link);
	VEC_EACH (name, &manifest->names) {
		const char *link = map_get(&by_name, name->name);
		const char *program = name->alias_of ? map_get(&by_name, name->alias_of) : nullptr;

		if (link && program && !map_get(&is_alias, name->alias_of))
			map_put(arena, &placement.aliases, link, program);
	}
	return placement;
}

const char *placement_link_text(struct arena *arena, const char *link, const char *target)
{
	struct words parts = {};
	size_t common = 0;

	for (size_t i = 0; link[i] && link[i] == target[i]; i++)
		if (link[i] == '/')
			common = i + 1;
	for (const char *rest = link + common; (rest = strchr(rest, '/')); rest++)
		words_add(arena, &parts, "..");
	words_add(arena, &parts, target + common);
	return words_join(arena, &parts, "/");
}
