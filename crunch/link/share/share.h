/*
 * The share stage stores equal pieces once. Two pieces are equal if their bytes are, and their
 * relocations lead to equal pieces. Two things keep a difference from spreading to all that refers
 * to it: a call may go through a stub and a slot that each program fills differently, and a
 * variable may have one address in many programs and another initial value in each.
 */
#pragma once

#include "link/reach/reach.h"

VEC_NAMED(users, uint32_t); /* programs, rising */

/* Something with an address of its own. */
struct unit {
	const struct piece *piece; /* any one of the pieces that it stands for */
	const struct edge *edges;  /* to units */
	uint64_t align;
	struct users users;
	bool cell; /* a variable whose initial value is in initializers, not in the piece */
	bool stub;
};

/* A cell's initial value, in some of its users. In the others it is zero. */
struct initializer {
	uint32_t cell;
	const struct piece *piece;
	const struct edge *edges;
	struct users users;
};

/* A program's use of a unit, and the node that stands for it or that calls through it. */
struct use {
	uint32_t unit, node;
};

VEC_NAMED(uses, struct use);

struct sharing {
	const struct graph *graph;
	VEC(struct unit) units;
	VEC(struct initializer) initializers;
	uint32_t piece_count; /* the graph's, and those of the stubs */
	uint32_t *unit_of;    /* by node */
	struct uses *uses;    /* by program; a unit appears again if two of its nodes are equal */
};

struct sharing *share_run(struct region *region, const struct graph *graph);
/* The edge with its node replaced by the node's unit. */
struct edge share_edge(const struct sharing *sharing, struct edge edge);
/* Whether the unit is a variable whose initial value stays in the file. */
static inline bool unit_is_file_data(const struct unit *unit)
{
	return piece_is_writable(unit->piece) && !unit->cell;
}
/* Whether a program with an unwinder uses the unit. */
bool share_is_unwound(const struct sharing *sharing, const struct unit *unit);
void share_dump(FILE *stream, const struct sharing *sharing);
