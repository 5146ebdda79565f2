#include "deploy/install/placement.h"

#include "base/file.h"

#include <string.h>

struct placement placement_make(struct region *region, const struct manifest *manifest, bool tree,
                                const char *flat)
{
	struct placement placement = { .binary = path_join(region, tree ? "bin" : flat,
		                                           manifest->binary) };
	struct map by_name = {}, is_alias = {};

	VEC_EACH (name, &manifest->names) {
		const char *path = path_join(region, tree ? name->folder : flat, name->name);

		map_put(region, &is_alias, name->name, name->alias_of);
		if (strcmp(name->name, manifest->binary) == 0)
			placement.binary = path;
		else if (!name->hidden)
			words_add(region, &placement.links, path);
	}
	VEC_EACH (link, &placement.links)
		map_put(region, &by_name, path_base(*link), *link);
	VEC_EACH (name, &manifest->names) {
		const char *link = map_get(&by_name, name->name);
		const char *program = name->alias_of ? map_get(&by_name, name->alias_of) : nullptr;

		if (link && program && !map_get(&is_alias, name->alias_of))
			map_put(region, &placement.aliases, link, program);
	}
	return placement;
}

const char *placement_link_text(struct region *region, const char *link, const char *target)
{
	struct words parts = {};
	size_t common = 0;

	for (size_t i = 0; link[i] && link[i] == target[i]; i++)
		if (link[i] == '/')
			common = i + 1;
	for (const char *rest = link + common; (rest = strchr(rest, '/')); rest++)
		words_add(region, &parts, "..");
	words_add(region, &parts, target + common);
	return words_join(region, &parts, "/");
}
