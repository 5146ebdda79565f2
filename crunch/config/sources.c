#include "config/sources.h"

#include "base/file.h"

#include <dirent.h>
#include <string.h>

static const struct {
	const char *suffix;
	enum language language;
} kinds[] = {
	{ ".c", LANGUAGE_C },        { ".cc", LANGUAGE_CXX },     { ".cpp", LANGUAGE_CXX },
	{ ".cxx", LANGUAGE_CXX },    { ".c++", LANGUAGE_CXX },    { ".C", LANGUAGE_CXX },
	{ ".S", LANGUAGE_ASSEMBLY }, { ".s", LANGUAGE_ASSEMBLY },
};

enum language sources_language(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (text_ends_with(path, kinds[i].suffix))
			return kinds[i].language;
	return LANGUAGE_NONE;
}

struct words sources_in(struct region *region, const char *folder)
{
	struct words sources = {};
	DIR *stream = opendir(folder);

	if (!stream)
		return sources;
	for (const struct dirent *entry; (entry = readdir(stream));)
		if (entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
		    sources_language(entry->d_name) != LANGUAGE_NONE)
			words_add(region, &sources, path_join(region, folder, entry->d_name));
	closedir(stream);
	words_sort(&sources);
	return sources;
}

const char *sources_with_stem(struct region *region, const char *stem)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		const char *path = region_printf(region, "%s%s", stem, kinds[i].suffix);

		if (file_is_regular(path))
			return path;
	}
	return nullptr;
}
