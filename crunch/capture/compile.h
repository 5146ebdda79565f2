/* Compiling plain sources, which have no makefile. */
#pragma once

#include "capture/workshop.h"

struct unit {
	struct place place;
	const char *root;     /* an absolute folder, searched for headers and kept out of objects */
	struct words sources; /* absolute */
	const char *output;   /* the folder for the objects */
	bool unwinding;       /* C++ exceptions may pass through its C */
};

/* Queues the sources whose objects are out of date, and appends the paths of all the objects. */
[[nodiscard]] bool compile_unit(struct workshop *workshop, const struct unit *unit,
                                struct words *objects);

bool compile_has_cxx(const struct words *sources);
/* The C or the C++ driver. Empty after reporting that there is none. */
struct words compile_driver(struct workshop *workshop, struct place place, bool cxx);
