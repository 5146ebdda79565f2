#include "build/package/rule.h"

#include "base/file.h"

#include <stdint.h>
#include <string.h>

static bool is_blank(const char *at)
{
	return *at == ' ' || *at == '\t' || (at[0] == '\\' && at[1] == '\n');
}

void rule_stamp(struct region *region, struct stamp *stamp, const char *path)
{
	size_t size;
	bool in_targets = true;
	const char *at = file_read(region, path, SIZE_MAX, &size);
	char *out = at ? region_alloc(region, size + 1, 1) : nullptr;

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
		bool is_target = in_targets;
		in_targets = in_targets && out[-1] != ':';
		out++;
		if (!is_target)
			stamp_add(region, stamp, word);
	}
}
