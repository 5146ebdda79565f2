/*
 * The resolve stage does for one program what the linker's first pass would: it finds the archive
 * members that the lone link pulls, and the definition that each global name gets.
 */
#pragma once

#include "link/input/link.h"

struct member {
	const struct object *object;
	const bool *discarded; /* for each of its COMDAT groups: an earlier object had it */
	bool own;              /* the program's line names it, or its archive as a whole */
	bool generated;        /* by link-time optimisation */
	name_id pulled_for;    /* 0 unless it was pulled from an archive */
};

struct binding {
	name_id name;
	const struct symbol *symbol; /* null if it is referred to but not defined */
	bool needed;                 /* it has a reference that is not weak */
	bool wanted_outside_libc;
};

struct resolution {
	const struct link *link;
	VEC(struct member) members; /* in link order */
	VEC(struct binding) bindings;
	VEC(const struct link_input *) shared; /* shared libraries, in link order */
	bool needs_lto;                        /* and nothing else is valid */
};

/* Tables that are reused from one program to the next. */
struct resolver *resolver_new(struct pool *pool);
/* Null after reporting. */
[[nodiscard]] struct resolution *resolve_program(struct resolver *resolver,
                                                 const struct link *link);

static inline bool member_keeps(const struct member *member, const struct piece *piece)
{
	return !piece || !piece->group || !member->discarded[piece->group - 1];
}

void resolve_dump(FILE *stream, const struct model *model, const struct resolution *resolution);
