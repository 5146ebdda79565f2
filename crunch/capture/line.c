#include "capture/line.h"

#include "base/file.h"
#include "capture/locate.h"

#include <string.h>

static bool matters_to_link(const char *flag)
{
	static const char *const prefixes[] = {
		"-m",         "-O",         "-B",        "-flto",       "-fno-lto",
		"-fopenmp",   "-fsanitize", "-fuse-ld=", "-pthread",    "-fprofile-",
		"--coverage", "--sysroot",  "--target=", "-specs=",     "--specs=",
		"-stdlib=",   "-L",         "-Wl,",      "-ffast-math", "--gcc-toolchain=",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (text_after(flag, prefixes[i]))
			return true;
	return false;
}

struct words line_flags(const struct workshop *workshop)
{
	struct words flags = { 0 };

	VEC_EACH (flag, &workshop->config->cflags) {
		if (TEXT_IS(*flag, "-mllvm", "-Xclang", "-Xassembler", "-Xpreprocessor") &&
		    flag[1]) {
			flag++;
		} else if (TEXT_IS(*flag, "-target", "--sysroot") && flag[1]) {
			WORDS_ADD(workshop->arena, &flags, flag[0], flag[1]);
			flag++;
		} else if (matters_to_link(*flag)) {
			words_add(workshop->arena, &flags, *flag);
		}
	}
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
	struct words line = { 0 };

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
