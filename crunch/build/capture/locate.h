/* Finding where each program comes from. Nothing is built or run. */
#pragma once

#include "config/config.h"

enum origin_kind { ORIGIN_NONE, ORIGIN_OBJECTS, ORIGIN_SOURCES, ORIGIN_MAKEFILE };

/* Paths are absolute. */
struct origin {
	enum origin_kind kind;
	const char *root;     /* the srcdirs folder that it is under, or else its own */
	const char *folder;   /* its source folder; null for a lone source or bare objects */
	const char *makefile; /* in or beside the folder */
	struct words sources; /* to compile */
	struct words objects; /* given by the config, and not to be made by us */
	bool yields;          /* a package that links the same name comes first */
};

struct origin locate_program(struct region *region, struct diag *diag, const struct config *config,
                             const struct config_program *program);
/* Says that the program was not found, and where it was sought. */
void locate_report(struct region *region, struct diag *diag, const struct config *config,
                   const struct config_program *program);

/* The folders in which BSD would seek what is built from a source folder, in its order. The first
 * is the one under the object prefix. */
struct words locate_object_folders(struct region *region, const struct config *config,
                                   const char *folder);
