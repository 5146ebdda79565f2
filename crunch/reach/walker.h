/* The walk over one program after another. Private to this stage. */
#pragma once

#include "reach/scope.h"

struct ifunc {
	const struct symbol *resolver, *stub, *slot;
	uint32_t round;
};

struct walker {
	struct scope scope;
	struct arena *arena;
	struct diag *diag;
	struct graph *graph;
	struct reached *program;
	const struct link *link;
	const struct object *start_file;
	uint32_t from; /* the node being expanded */
	struct map ifuncs_by_symbol;
	VEC(struct ifunc) ifuncs; /* this program's */
	struct piece *ifunc_table;
	struct map reported;
	unsigned errors;
};

/* The piece's node in this program, which is queued if it is new. */
uint32_t walker_node(struct walker *walker, const struct piece *piece);
/* The edge to a symbol that is in a piece. */
struct edge walker_edge(struct walker *walker, const struct symbol *symbol);
void walker_expand(struct walker *walker, uint32_t node);

/* ifunc.c: what a reference to an ifunc leads to, and at the end the table of those reached. */
const struct symbol *walker_ifunc_stub(struct walker *walker, const struct symbol *symbol);
[[nodiscard]] bool walker_list_ifuncs(struct walker *walker);
/* needs.c: completes the program's record, once all its nodes are known. */
void walker_find_needs(struct walker *walker);
