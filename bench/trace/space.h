/* A stopped tracee's address space, as /proc shows it to any user. */
#pragma once

#include "trace/tracee.h"

#include <stdint.h>

struct mapping {
	uint64_t start, end, offset;
	bool writable, executable;
	bool of_file, of_program; /* the second: of the executable itself */
	const char *name;         /* a path, "[stack]" and the like, or "" */
};

VEC_NAMED(mappings, struct mapping);

struct mappings space_mappings(const struct tracee *tracee);
/* For each page of the mapping: 0 if absent, 'r' if it is the file's, 'w' if a private copy. */
const char *space_page_states(const struct tracee *tracee, const struct mapping *mapping);
/* The executable's entry point, which a dynamic program reaches once its libraries are loaded. */
uint64_t space_entry(const struct tracee *tracee);

/*
 * Private dirty pages, which are the anonymous ones. The kernel's own Private_Dirty also counts the
 * clean text of a file on tmpfs.
 */
struct dirt {
	double copied, zeroed; /* in mappings of files, and elsewhere */
};
struct dirt space_dirt(const struct tracee *tracee);

/* The number after a field's name in a text such as /proc/PID/status, or NaN. */
double space_field(const char *text, const char *field);
