/* Compiling plain sources, which have no makefile. */
#pragma once

#include "build/capture/context.h"

struct source_set {
	struct place place;
	const char *root;     /* an absolute folder, searched for headers and kept out of objects */
	struct words sources; /* absolute */
	const char *output;   /* the folder for the objects */
	bool unwinding;       /* C++ exceptions may pass through its C */
};

/* Queues the sources whose objects are out of date, and appends the paths of all the objects. */
[[nodiscard]] bool compile_sources(struct capture_context *context, const struct source_set *set,
                                   struct words *objects);

bool compile_has_cxx(const struct words *sources);
/* The C or the C++ driver. Empty after reporting that there is none. */
struct words compile_driver(struct capture_context *context, struct place place, bool cxx);
