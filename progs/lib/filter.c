#include "filter.h"

#include <fnmatch.h>

struct rule {
	const char *glob;
	bool include;
};

void filter_add(struct buffer *filter, const char *glob, bool include)
{
	buffer_add(filter, &(struct rule){ glob, include }, sizeof(struct rule));
}

bool filter_passes(const struct buffer *filter, const char *path)
{
	const struct rule *rules = (const struct rule *)filter->data;

	for (size_t i = filter->size / sizeof *rules; i--;)
		for (const char *at = path; *at; at++)
			if ((at == path || (at[-1] == '/' && *at != '/')) &&
			    !fnmatch(rules[i].glob, at, 0))
				return rules[i].include;
	return !filter->size || !rules->include;
}
