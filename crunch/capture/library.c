#include "capture/library.h"

#include "base/file.h"
#include "capture/compile.h"
#include "config/sources.h"
#include "driver/arguments.h"

struct library {
	struct unit unit;
	struct words objects;
	const char *archive;
};

static struct library *find_library(struct workshop *workshop, struct libraries *libraries,
                                    struct place place, const char *folder)
{
	struct arena *arena = workshop->arena;
	struct library *library = map_get(&libraries->by_folder, folder);

	if (library)
		return library;
	library = ARENA_NEW(arena, struct library);
	library->unit = (struct unit){ place, folder, sources_in(arena, folder), nullptr, false };
	library->unit.output = workshop_folder(workshop, "libraries",
	                                       arena_printf(arena, "%zu", libraries->all.count));
	library->archive = path_join(arena, library->unit.output,
	                             arena_printf(arena, "%s.a", path_base(folder)));
	if (!library->unit.sources.count)
		diag_error(workshop->diag, place, "the library folder %s holds no sources", folder);
	map_put(arena, &libraries->by_folder, folder, library);
	VEC_PUSH(arena, &libraries->all, library);
	words_add(arena, &workshop->library_folders, folder);
	return library;
}

struct words library_replace(struct workshop *workshop, struct libraries *libraries,
                             struct place place, const struct words *list, bool *cxx)
{
	struct arguments arguments = arguments_parse(workshop->arena, list);
	struct words replaced = {};

	VEC_EACH (argument, &arguments) {
		if (*argument->word == '/' && file_is_folder(argument->word)) {
			const struct library *library =
				find_library(workshop, libraries, place,
			                     path_real(workshop->arena, argument->word));

			*cxx |= compile_has_cxx(&library->unit.sources);
			argument->word = library->archive;
		} else if (*argument->word == '/' && text_ends_with(argument->word, "/")) {
			diag_error(workshop->diag, place, "there is no library folder %s",
			           argument->word);
		}
		argument_add(workshop->arena, &replaced, argument);
	}
	return replaced;
}

bool library_compile_all(struct workshop *workshop, struct libraries *libraries)
{
	VEC_EACH (library, &libraries->all) {
		(*library)->unit.unwinding = workshop->has_cxx;
		if (!compile_unit(workshop, &(*library)->unit, &(*library)->objects))
			return false;
	}
	return true;
}

void library_archive_all(struct workshop *workshop, const struct libraries *libraries)
{
	VEC_EACH (library, &libraries->all)
		workshop_add_archive(workshop, (*library)->unit.place, &(*library)->objects,
		                     (*library)->archive);
}
