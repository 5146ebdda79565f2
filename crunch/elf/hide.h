/* Hiding the global definitions of a relocatable object, as crunchide does. */
#pragma once

#include "base/diag.h"
#include "base/map.h"

struct hide_options {
	struct map keep; /* the names to leave visible, each with a value that is not null */
	bool rename;     /* give the others unique names, instead of making them local */
	/*
	 * Make the object fit to lend its kept symbols to other programs: those become weak, and
	 * its constructors and destructors are dropped.
	 */
	bool lend;
	struct map *found; /* if not null, receives each kept name that the object defines */
};

/* Rewrites the file, or leaves it as it was and reports why. */
[[nodiscard]] bool hide_symbols(struct region *region, struct diag *diag, const char *path,
                                const struct hide_options *options);
