#include "build/capture/line.h"

#include "base/file.h"
#include "build/capture/locate.h"
#include "build/driver/arguments.h"

#include <string.h>

struct words line_flags(const struct capture_context *context)
{
	struct words flags = arguments_select(context->region, &context->config->cflags,
	                                      KINDS_GENERAL | KINDS_OF_LINK | KIND(RESPONSE));

	words_add_all(context->region, &flags, &context->config->ldflags);
	return flags;
}

static void add_search_folder(struct region *region, struct words *line, const char *folder)
{
	words_add(region, line, region_printf(region, "-L%s", path_absolute(region, folder)));
}

static bool has_group(const struct words *libs)
{
	VEC_EACH (word, libs)
		if (strstr(*word, "-start-group") || strstr(*word, "-(") || **word == '@')
			return true;
	return false;
}

struct words line_shared(const struct capture_context *context, const struct words *libs,
                         const struct words *kept)
{
	struct region *region = context->region;
	const struct config *config = context->config;
	struct words line = {};

	VEC_EACH (folder, &config->options.lib_folders)
		add_search_folder(region, &line, *folder);
	VEC_EACH (libdir, &config->libdirs) {
		struct words folders =
			locate_object_folders(region, config, path_real(region, *libdir));

		VEC_EACH (folder, &folders)
			if (file_is_folder(*folder))
				add_search_folder(region, &line, *folder);
	}

	/* In BSD's one link, what any program pulls serves all, so configs ignore order. */
	bool grouped = libs->count + kept->count > 1 && !has_group(libs);
	if (grouped)
		words_add(region, &line, "-Wl,--start-group");
	words_add_all(region, &line, libs);
	words_add_all(region, &line, kept);
	if (grouped)
		words_add(region, &line, "-Wl,--end-group");
	return line;
}
