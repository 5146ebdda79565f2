/*
 * One of grep's patterns. Most are plain text or contain some, which is far quicker to look for
 * than it is to compile and run a regular expression.
 */
#ifndef PROGS_PATTERN_H
#define PROGS_PATTERN_H

#include "regexp.h"

struct pattern {
	int flags;
	const char *clue; /* Text that every match contains. It may be empty. */
	size_t clue_size;
	struct regexp *regexp; /* NULL if the clue is all there is to match. */
	bool at_start, at_end; /* Where the clue of such a pattern is anchored. */
};

/* `text` must last, and have a NUL after its `size` bytes. Dies if it is invalid. */
void pattern_compile(struct pattern *pattern, const char *text, size_t size, int flags);
/* Finds the first match at or after `from`. */
bool pattern_match(const struct pattern *pattern, const char *line, size_t size, size_t from,
                   struct span *match);

#endif
