#include "package/rule.h"

#include "base/file.h"

#include <stdint.h>
#include <string.h>

static bool is_blank(const char *at)
{
	return *at == ' ' || *at == '\t' || (at[0] == '\\' && at[1] == '\n');
}

struct words rule_read(struct arena *arena, const char *path, const char *folder)
{
	struct words rule = {};
	size_t size;
	bool in_targets = true;
	const char *at = file_read(arena, path, SIZE_MAX, &size);
	char *out = at ? arena_alloc(arena, size + 1, 1) : nullptr;

	while (at && *at && *at != '\n') {
		char *word = out;

		if (is_blank(at)) {
			at += *at == '\\' ? 2 : 1;
			continue;
		}
		for (; *at && *at != '\n' && !is_blank(at); at++) {
			if ((at[0] == '\\' && at[1] && strchr(" \t#:", at[1])) ||
			    (at[0] == '$' && at[1] == '$'))
				at++;
			*out++ = *at;
		}
		bool is_wanted = !in_targets || !rule.count;
		if (in_targets && out[-1] == ':') {
			out[-1] = '\0';
			in_targets = false;
		}
		out++;
		if (is_wanted)
			words_add(arena, &rule, path_join(arena, folder, word));
	}
	return rule;
}
