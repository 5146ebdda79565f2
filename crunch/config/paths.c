#include "config/paths.h"

#include "base/file.h"
#include "build/driver/arguments.h"
#include "config/sources.h"

#include <string.h>
#include <unistd.h>

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

const char *paths_candidates(struct region *region, const struct config_line *line,
                             const char *path, const char **second)
{
	const char *folder = line->file->folder;
	const char *beside =
		folder && strcmp(path, ".") == 0 ? folder : path_join(region, folder, path);

	*second = nullptr;
	if (line->file->included || beside == path)
		return beside;
	if (exists(path)) {
		*second = exists(beside) && !path_same(path, beside) ? beside : nullptr;
		return path;
	}
	/* A file that is yet to be made goes by its folder. */
	if (exists(beside) ||
	    (!exists(path_folder(region, path)) && exists(path_folder(region, beside))))
		return beside;
	return path;
}

const char *paths_resolve(struct region *region, struct diag *diag, const struct config_line *line,
                          const char *path)
{
	const char *second, *first = paths_candidates(region, line, path, &second);

	if (second) {
		diag_warning(diag, line->place, "taking '%s' from the current folder", first);
		diag_note(diag, "there is also %s", second);
	}
	return first;
}

/* An object, an archive, or a folder of sources, which an unrelated ./lib must not hide. */
static const char *resolve_input(struct region *region, struct diag *diag,
                                 const struct config_line *line, const char *path)
{
	const char *second, *first = paths_candidates(region, line, path, &second);

	if (second && file_is_folder(first) && !sources_in(region, first).count)
		return path_absolute(region, second);
	return path_absolute(region, paths_resolve(region, diag, line, path));
}

/* The flag, with another path for its value. A path that leads nowhere may be searched for. */
static void add_with_path(struct region *region, struct words *list, const struct argument *flag,
                          const char *path)
{
	if (exists(path))
		path = path_absolute(region, path);
	/* Those that may be joined are, so that later stages find them in one word. */
	if (flag->operand && !TEXT_IS(flag->word, "-L", "-I", "-B"))
		WORDS_ADD(region, list, flag->word, path);
	else
		words_add(region, list,
		          region_printf(region, "%.*s%s",
		                        flag->operand ? (int)strlen(flag->word)
		                                      : (int)(flag->value - flag->word),
		                        flag->word, path));
}

void paths_add_arguments(struct region *region, struct diag *diag, const struct config_line *line,
                         const struct words *words, struct words *list)
{
	struct arguments arguments = arguments_parse(region, words);

	VEC_EACH (argument, &arguments) {
		const char *second;

		if (argument->path && *argument->value) {
			add_with_path(region, list, argument,
			              paths_candidates(region, line, argument->value, &second));
			if (argument->path == PATH_SEARCHED && second)
				add_with_path(region, list, argument, second);
		} else if (argument->kind != ARGUMENT_INPUT && argument->kind != ARGUMENT_SOURCE) {
			argument_add(region, list, argument);
		} else if (*argument->word) {
			words_add(region, list, resolve_input(region, diag, line, argument->word));
		}
	}
}
