#include "build/capture/library.h"

#include "base/file.h"
#include "build/capture/compile.h"
#include "build/driver/arguments.h"
#include "config/sources.h"

struct library {
	struct source_set set;
	struct words objects;
	const char *archive;
};

static struct library *find_library(struct capture_context *context, struct libraries *libraries,
                                    struct place place, const char *folder)
{
	struct region *region = context->region;
	struct library *library = map_get(&libraries->by_folder, folder);

	if (library)
		return library;
	library = REGION_NEW(region, struct library);
	library->set =
		(struct source_set){ place, folder, sources_in(region, folder), nullptr, false };
	library->set.output = context_folder(context, "libraries",
	                                     region_printf(region, "%zu", libraries->all.count));
	library->archive = path_join(region, library->set.output,
	                             region_printf(region, "%s.a", path_base(folder)));
	if (!library->set.sources.count)
		diag_error(context->diag, place, "the library folder %s holds no sources", folder);
	map_put(region, &libraries->by_folder, folder, library);
	VEC_PUSH(region, &libraries->all, library);
	words_add(region, &context->library_folders, folder);
	return library;
}

struct words library_replace(struct capture_context *context, struct libraries *libraries,
                             struct place place, const struct words *list, bool *cxx)
{
	struct arguments arguments = arguments_parse(context->region, list);
	struct words replaced = {};

	VEC_EACH (argument, &arguments) {
		if (*argument->word == '/' && file_is_folder(argument->word)) {
			const struct library *library =
				find_library(context, libraries, place,
			                     path_real(context->region, argument->word));

			*cxx |= compile_has_cxx(&library->set.sources);
			argument->word = library->archive;
		} else if (*argument->word == '/' && text_ends_with(argument->word, "/")) {
			diag_error(context->diag, place, "there is no library folder %s",
			           argument->word);
		}
		argument_add(context->region, &replaced, argument);
	}
	return replaced;
}

bool library_compile_all(struct capture_context *context, struct libraries *libraries)
{
	VEC_EACH (library, &libraries->all) {
		(*library)->set.unwinding = context->has_cxx;
		if (!compile_sources(context, &(*library)->set, &(*library)->objects))
			return false;
	}
	return true;
}

void library_archive_all(struct capture_context *context, const struct libraries *libraries)
{
	VEC_EACH (library, &libraries->all)
		context_add_archive(context, (*library)->set.place, &(*library)->objects,
		                    (*library)->archive);
}
