/*
 * One of grep's patterns. Most are plain text or contain some, which is far quicker to look for
 * than it is to compile and run a regular expression.
 */
#ifndef PROGS_PATTERN_H
#define PROGS_PATTERN_H

#include "prog.h"

#include <regex.h>

enum {
	PATTERN_FIXED = 1,
	PATTERN_EXTENDED = 2,
	PATTERN_FOLD = 4,
	PATTERN_WORD = 8,   /* A match must be a whole word. */
	PATTERN_LINE = 16,  /* A match must be the whole line. */
	PATTERN_PLACE = 32, /* The caller needs to know where the match is. */
};

struct pattern {
	int flags;
	const char *clue; /* Text that every match contains. It may be empty. */
	size_t clue_size;
	regex_t *regex; /* NULL if the clue is all there is to match. */
	/* If it looks at word boundaries: the same after any one byte, to resume within a line. */
	regex_t *in_context;
	bool at_start, at_end; /* Where the clue of such a pattern is anchored. */
};

struct span {
	size_t start, end;
};

/* `text` must last, and have a NUL after its `size` bytes. Dies if it is invalid. */
void pattern_compile(struct pattern *pattern, const char *text, size_t size, int flags);
/* Finds the first match at or after `from`. The line and the byte after it must be writable. */
bool pattern_match(const struct pattern *pattern, char *line, size_t size, size_t from,
                   struct span *match);

#endif
