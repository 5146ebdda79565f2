/*
 * Each edge is followed with some probability, and a node's heat is that of the likeliest path to
 * it from the entry. Probabilities are kept as costs, in eighths of a halving, so this is a search
 * for shortest paths with a bucket for each cost.
 */
#include "load/section.h"
#include "profile/heat.h"

#include <math.h>
#include <string.h>

enum { HALVING = 8, MAX_COST = 16 * HALVING };

struct search {
	const struct graph *graph;
	uint8_t *saved; /* by node: MAX_COST less the cost of the best path so far */
	VEC(uint32_t) buckets[MAX_COST];
};

static void offer(struct search *search, uint32_t node, unsigned cost)
{
	if (cost >= MAX_COST || MAX_COST - cost <= search->saved[node])
		return;
	search->saved[node] = MAX_COST - cost;
	VEC_PUSH(search->graph->model->arena, &search->buckets[cost], node);
}

/* A small function makes most of its calls, and a large one only a few. */
static unsigned spread_cost(const struct piece *piece)
{
	return HALVING * log2f(1 + piece->relocs.count / 16.0F) / 2;
}

static unsigned edge_cost(const struct piece *from, const struct reloc *reloc,
                          const struct piece *to)
{
	if (reloc->role == RELOC_COMPANION || text_after(to->name, ".text.unlikely") ||
	    text_after(to->name, ".gcc_except_table"))
		return 6 * HALVING;
	if (text_after(to->name, ".text.startup") || strcmp(reloc->symbol->name, "main") == 0 ||
	    section_is(from->name, ".init_array") || section_is(from->name, ".fini_array") ||
	    section_is(to->name, ".init_array") || section_is(to->name, ".fini_array"))
		return 0;
	if (to->string)
		return HALVING + spread_cost(from);
	if (from->kind != PIECE_CODE)
		return HALVING / 2 + spread_cost(from);
	return 1 + spread_cost(from);
}

static void visit(struct search *search, uint32_t index, unsigned cost)
{
	const struct node *nodes = search->graph->nodes.items, *node = &nodes[index];

	for (size_t i = 0; i < node->piece->relocs.count; i++) {
		uint32_t to = node->edges[i].to;

		if (node->edges[i].kind == TO_PIECE && MAX_COST - cost > search->saved[to])
			offer(search, to,
			      cost + edge_cost(node->piece, &node->piece->relocs.items[i],
			                       nodes[to].piece));
	}
}

float *heat_estimate(const struct graph *graph)
{
	struct arena *arena = graph->model->arena;
	struct search search = { graph,
		                 ARENA_ARRAY(arena, uint8_t, graph->nodes.count),
		                 { { 0 } } };
	float *heat = ARENA_ARRAY(arena, float, graph->nodes.count);

	VEC_EACH (program, &graph->programs) {
		offer(&search, program->first, 0);
		if (program->entry.kind == TO_PIECE)
			offer(&search, program->entry.to, 0);
		for (unsigned cost = 0; cost < MAX_COST; cost++) {
			while (search.buckets[cost].count) {
				uint32_t node =
					search.buckets[cost].items[--search.buckets[cost].count];

				if (search.saved[node] != MAX_COST - cost)
					continue;
				heat[node] = exp2f(-(float)cost / HALVING);
				visit(&search, node, cost);
			}
		}
	}
	return heat;
}
