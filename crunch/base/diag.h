/* Diagnostics. A stage reports here and returns failure; only main exits. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdio.h>

/* A file and a line in it. Line 0 means the whole file; no file means the tool itself. */
struct place {
	const char *file;
	unsigned line;
};
#define NOWHERE ((struct place){ 0 })
#define IN_FILE(path) ((struct place){ .file = (path) })

struct diag {
	FILE *stream; /* NULL to say nothing, for a caller that only wants the outcome */
	bool quiet;   /* no progress, warnings or their notes */
	unsigned errors;
	bool muted, progress_shown; /* private */
};

void diag_fail(struct diag *diag, struct place place, const char *format, ...) PRINTF_LIKE(3, 4);
static inline bool diag_false(int ignored)
{
	(void)ignored;
	return false;
}
/* Prints "file:line: message". Its value is false, even to analysers, for callers to return. */
#define diag_error(diag, ...) diag_false((diag_fail(diag, __VA_ARGS__), 0))

void diag_warning(struct diag *diag, struct place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* Indented lines under the last error or warning: the details and the cure. */
void diag_note(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);

/* A status line that the next one replaces, shown only on a terminal. A total of 0 has no bar. */
void diag_progress(struct diag *diag, size_t done, size_t total, const char *label);
void diag_progress_end(struct diag *diag);
