/* Reading what a traced command has looked at. trace/notes.h has the idea. */
#pragma once

#include "base/trace/notes.h"
#include "base/words.h"

#include <time.h>

struct trace {
	const char *path; /* absolute: where the notes are kept while the command runs */
	struct timespec started;
	struct words notes; /* once it has ended: each with its tag, and none twice */
};

struct trace *trace_new(struct region *region, const char *path);
/* False with errno set. */
[[nodiscard]] bool trace_begin(struct trace *trace);
void trace_end(struct region *region, struct trace *trace);
