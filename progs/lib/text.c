#include "prog.h"

const char *path_last(const char *path)
{
	const char *last = path;

	for (; *path; path++)
		if (path[0] == '/' && path[1] && path[1] != '/')
			last = path + 1;
	return last;
}

bool path_is_dots(const char *path)
{
	const char *last = path_last(path);

	if (*last++ != '.')
		return false;
	last += *last == '.';
	return !*last || *last == '/';
}

bool path_is_within(const char *path, const char *folder)
{
	size_t size = strcmp(folder, "/") ? strlen(folder) : 0;

	return !strncmp(path, folder, size) && (!path[size] || path[size] == '/');
}

char *text_start(char *text)
{
	return text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3);
}

int list_index(const char *list, const char *word)
{
	for (int index = 0; *list; index++) {
		size_t size = strcspn(list, ",");

		if (!strncmp(list, word, size) && !word[size])
			return index;
		list += size + (list[size] == ',');
	}
	return -1;
}

bool list_has(const char *list, const char *word)
{
	return list_index(list, word) >= 0;
}
