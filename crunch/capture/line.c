#include "capture/line.h"

#include "base/file.h"
#include "capture/locate.h"
#include "driver/arguments.h"

#include <string.h>

struct words line_flags(const struct workshop *workshop)
{
	struct words flags = arguments_select(workshop->arena, &workshop->config->cflags,
	                                      KINDS_GENERAL | KINDS_OF_LINK | KIND(RESPONSE));

	words_add_all(workshop->arena, &flags, &workshop->config->ldflags);
	return flags;
}

static void add_search_folder(struct arena *arena, struct words *line, const char *folder)
{
	words_add(arena, line, arena_printf(arena, "-L%s", path_absolute(arena, folder)));
}

static bool has_group(const struct words *libs)
{
	VEC_EACH (word, libs)
		if (strstr(*word, "-start-group") || strstr(*word, "-(") || **word == '@')
			return true;
	return false;
}

struct words line_shared(const struct workshop *workshop, const struct words *libs,
                         const struct words *kept)
{
	struct arena *arena = workshop->arena;
	const struct config *config = workshop->config;
	struct words line = {};

	VEC_EACH (folder, &config->options.lib_folders)
		add_search_folder(arena, &line, *folder);
	VEC_EACH (libdir, &config->libdirs) {
		struct words folders =
			locate_object_folders(arena, config, path_real(arena, *libdir));

		VEC_EACH (folder, &folders)
			if (file_is_folder(*folder))
				add_search_folder(arena, &line, *folder);
	}

	/* In BSD's one link, what any program pulls serves all, so configs ignore order. */
	bool grouped = libs->count + kept->count > 1 && !has_group(libs);
	if (grouped)
		words_add(arena, &line, "-Wl,--start-group");
	words_add_all(arena, &line, libs);
	words_add_all(arena, &line, kept);
	if (grouped)
		words_add(arena, &line, "-Wl,--end-group");
	return line;
}
