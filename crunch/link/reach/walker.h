/* The walk over one program after another. Private to this stage. */
#pragma once

#include "link/bind/bind.h"
#include "link/reach/reach.h"

struct ifunc_stub {
	const struct symbol *resolver, *stub, *slot;
	uint32_t last_user; /* 1 + the last program that reached it */
};

struct walker {
	struct scope *scope;
	struct model *model; /* this stage's own */
	struct region *region;
	struct diag *diag;
	struct graph *graph;
	struct reached *program;
	const struct link *link;
	const struct object *start_file;
	VEC(uint32_t) nodes; /* by piece: 1 + its node in the last program that reached it */
	uint32_t from;       /* the node being expanded */
	struct map ifuncs_by_symbol;
	VEC(struct ifunc_stub) ifuncs; /* this program's */
	struct piece *ifunc_table;
	struct map reported;
	unsigned errors;
};

/* nodes.c: the piece's node in this program, or NO_NODE. */
uint32_t walker_find(struct walker *walker, const struct piece *piece);
/* The same, but a node is queued if there is none. */
uint32_t walker_node(struct walker *walker, const struct piece *piece);
/* The edge to a symbol that is in a piece. */
struct edge walker_edge(struct walker *walker, const struct symbol *symbol);

/* ifunc.c: what a reference to an ifunc leads to, and at the end the table of those reached. */
const struct symbol *walker_ifunc_stub(struct walker *walker, const struct symbol *symbol);
[[nodiscard]] bool walker_list_ifuncs(struct walker *walker);
/* needs.c: completes the program's record, once all its nodes are known. */
void walker_find_needs(struct walker *walker);
