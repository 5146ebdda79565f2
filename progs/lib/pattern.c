#include "pattern.h"
#include "scan.h"

void pattern_compile(struct pattern *pattern, const char *text, size_t size, int flags)
{
	bool fixed = flags & PATTERN_FIXED, line = flags & PATTERN_LINE;
	bool caret = !fixed && *text == '^', dollar = !fixed && size && text[size - 1] == '$';
	struct buffer clue = { 0 };

	*pattern = (struct pattern){ .flags = flags,
		                     .clue = text + caret,
		                     .clue_size = size - caret - dollar,
		                     .at_start = caret || line,
		                     .at_end = dollar || line };
	if (fixed ||
	    strcspn(pattern->clue, flags & PATTERN_EXTENDED ? "\\.[*^$(){|+?" : "\\.[*^$") >=
	            pattern->clue_size)
		return;
	pattern->regexp = regexp_compile(text, size, flags);
	regexp_clue(pattern->regexp, &clue);
	pattern->clue = clue.data;
	pattern->clue_size = clue.size;
}

static bool find_text(const struct pattern *pattern, const char *line, size_t size, size_t from,
                      struct span *match)
{
	size_t length = pattern->clue_size, end = size;

	if (length > size - from)
		return false;
	if (pattern->at_end)
		from = size - length;
	if (pattern->at_start)
		end = length;
	const char *found = from > end ? NULL
	                               : scan_find(line + from, end - from, pattern->clue, length,
	                                           pattern->flags & PATTERN_FOLD);
	if (found)
		*match = (struct span){ found - line, found - line + length };
	return found;
}

bool pattern_match(const struct pattern *pattern, const char *line, size_t size, size_t from,
                   struct span *match)
{
	if (pattern->regexp)
		return scan_find(line + from, size - from, pattern->clue, pattern->clue_size,
		                 pattern->flags & PATTERN_FOLD) &&
		       regexp_match(pattern->regexp, line, size, from, match);
	for (; from <= size && find_text(pattern, line, size, from, match); from = match->start + 1)
		if (!(pattern->flags & PATTERN_WORD) ||
		    !((match->start && is_word(line[match->start - 1])) ||
		      (match->end < size && is_word(line[match->end]))))
			return true;
	return false;
}
