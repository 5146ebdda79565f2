/* Reads a text line by line, dropping a byte-order mark, line ends and blank lines. */
#pragma once

#include "base/diag.h"

struct lines {
	FILE *stream;
	struct place place; /* of the last line */
	char *buffer;       /* private */
	bool too_long;
};

/* Reports a file that cannot be opened. The region closes it. */
[[nodiscard]] bool lines_open(struct region *region, struct diag *diag, struct lines *lines,
                              const char *path);
/* The next line, valid until the next call. Null at the end, or at a line past the limit. */
char *lines_next(struct region *region, struct lines *lines);
/* Reports a text that was not read to its end. */
[[nodiscard]] bool lines_ended_well(struct diag *diag, const struct lines *lines);
