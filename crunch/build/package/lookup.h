/* The links of every package and record, private to this stage. */
#pragma once

#include "base/map.h"
#include "build/package/package.h"
#include "build/package/record.h"

struct link_source {
	const char *name;
	const char *path; /* as the config has it */
	const char *home; /* null for a record */
	struct place place;
	struct record record;
};

struct packages {
	VEC(struct link_source) sources;
	struct map by_name; /* a program's name to its struct candidates */
};

/* Fills in by_name, once every source has its record. */
void lookup_index(struct region *region, struct packages *packages);
