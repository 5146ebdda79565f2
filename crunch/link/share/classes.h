/* Partition refinement over the nodes of all programs. Private to this stage. */
#pragma once

#include "link/reach/reach.h"

struct classes {
	uint32_t *of; /* by node */
	uint32_t count;
	uint32_t *content; /* by piece: equal numbers for equal bytes and relocation fields */
	bool *cell;        /* by piece: only its address matters to those that refer to it */
};

/* Nodes of one class differ at most in where their calls of named functions go. */
struct classes classes_find(struct region *region, const struct graph *graph);

/* Whether two edges lead to the same address, if each class has one. */
static inline bool edges_meet(const uint32_t *class_of, const struct edge *a, const struct edge *b)
{
	return a->kind == b->kind && a->offset == b->offset && a->type == b->type &&
	       (a->kind == TO_PIECE ? class_of[a->to] == class_of[b->to] : a->to == b->to);
}

VEC_NAMED(key, int64_t);

/* Appends what the node's edges lead to; with by_name, a call counts as the callee's name. */
void classes_describe(struct region *region, const uint32_t *class_of, const struct node *node,
                      bool by_name, struct key *key);
/* Numbers the key, through a 128-bit digest of it. */
uint32_t key_number(struct region *region, struct map *numbers, const struct key *key);
