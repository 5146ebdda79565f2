#include "config/paths.h"

#include "base/file.h"
#include "config/sources.h"

#include <string.h>
#include <unistd.h>

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

const char *paths_candidates(struct arena *arena, const struct config_line *line, const char *path,
                             const char **second)
{
	const char *folder = line->file->folder;
	const char *beside =
		folder && strcmp(path, ".") == 0 ? folder : path_join(arena, folder, path);

	*second = NULL;
	if (line->file->included || beside == path)
		return beside;
	if (exists(path)) {
		*second = exists(beside) && !path_same(path, beside) ? beside : NULL;
		return path;
	}
	/* A file that is yet to be made goes by its folder. */
	if (exists(beside) ||
	    (!exists(path_folder(arena, path)) && exists(path_folder(arena, beside))))
		return beside;
	return path;
}

const char *paths_resolve(struct arena *arena, struct diag *diag, const struct config_line *line,
                          const char *path)
{
	const char *second, *first = paths_candidates(arena, line, path, &second);

	if (second) {
		diag_warning(diag, line->place, "taking '%s' from the current folder", first);
		diag_note(diag, "there is also %s", second);
	}
	return first;
}

/* An object, an archive, or a folder of sources, which an unrelated ./lib must not hide. */
static const char *resolve_input(struct arena *arena, struct diag *diag,
                                 const struct config_line *line, const char *path)
{
	const char *second, *first = paths_candidates(arena, line, path, &second);

	if (second && file_is_folder(first) && !sources_in(arena, first).count)
		return path_absolute(arena, second);
	return path_absolute(arena, paths_resolve(arena, diag, line, path));
}

static const char *const search_options[] = { "-L",       "-I",         "-B", "-iquote",
	                                      "-isystem", "-idirafter", NULL };
static const char *const file_options[] = { "@",        "-include",   "-imacros", "-specs=",
	                                    "--specs=", "--sysroot=", NULL };

static const char *match_option(const char *word, const char *const *options)
{
	for (; *options; options++)
		if (text_after(word, *options))
			return *options;
	return NULL;
}

static void add_option(struct arena *arena, struct words *list, const char *option,
                       const char *path)
{
	words_add(arena, list,
	          arena_printf(arena, "%s%s", option,
	                       exists(path) ? path_absolute(arena, path) : path));
}

static bool takes_next_word(const char *word)
{
	return TEXT_IS(word, "-l", "-u", "-e", "-z", "-x", "-D", "-U", "-Xlinker", "-Xclang",
	               "-Xassembler", "-Xpreprocessor", "-mllvm", "-target", "--param");
}

void paths_add_arguments(struct arena *arena, struct diag *diag, const struct config_line *line,
                         const struct words *arguments, struct words *list)
{
	for (size_t i = 0; i < arguments->count; i++) {
		const char *word = arguments->items[i], *second;
		const char *search = match_option(word, search_options);
		const char *option = search ? search : match_option(word, file_options);
		bool has_next = i + 1 < arguments->count;

		if (option && (word[strlen(option)] || has_next)) {
			const char *path = word[strlen(option)] ? word + strlen(option)
			                                        : arguments->items[++i];

			add_option(arena, list, option,
			           paths_candidates(arena, line, path, &second));
			if (search && second)
				add_option(arena, list, option, second);
		} else if (takes_next_word(word) && has_next) {
			WORDS_ADD(arena, list, word, arguments->items[++i]);
		} else if (*word) {
			words_add(arena, list,
			          *word == '-' ? word : resolve_input(arena, diag, line, word));
		}
	}
}
