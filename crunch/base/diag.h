/* Diagnostics. A stage reports here and returns failure; only main exits. */
#pragma once

#include "base/region.h"

#include <stdio.h>

/* A file and a line in it. Line 0 means the whole file; no file means the tool itself. */
struct place {
	const char *file;
	unsigned line;
};
#define NOWHERE ((struct place){})
#define IN_FILE(path) ((struct place){ .file = (path) })

struct diag {
	FILE *stream; /* null to say nothing, for a caller that only wants the outcome */
	bool quiet;   /* no progress, warnings or their notes */
	unsigned errors;
	bool muted, progress_shown; /* private */
};

[[gnu::format(printf, 3, 4)]] void diag_fail(struct diag *diag, struct place place,
                                             const char *format, ...);
static inline bool diag_false(int)
{
	return false;
}
/* Prints "file:line: message". Its value is false, even to analysers, for callers to return. */
#define diag_error(diag, ...) diag_false((diag_fail(diag, __VA_ARGS__), 0))

[[gnu::format(printf, 3, 4)]] void diag_warning(struct diag *diag, struct place place,
                                                const char *format, ...);
/* Indented lines under the last error or warning: the details and the cure. */
[[gnu::format(printf, 2, 3)]] void diag_note(struct diag *diag, const char *format, ...);

/* A status line that the next one replaces, shown only on a terminal. A total of 0 has no bar. */
void diag_progress(struct diag *diag, size_t done, size_t total, const char *label);
void diag_progress_end(struct diag *diag);
