/*
 * Each edge is followed with some probability, and a node's heat is that of the likeliest path to
 * it from the entry. Probabilities are kept as costs, in eighths of a halving, so this is a search
 * for shortest paths with a bucket for each cost.
 */
#include "load/section.h"
#include "profile/heat.h"

#include <math.h>
#include <string.h>

enum { HALVING = 8, RARE = 6 * HALVING, MAX_COST = 16 * HALVING };

struct traits {
	bool known, rare, certain;
	uint8_t spread; /* the cost of following one of its edges */
};

struct search {
	const struct graph *graph;
	struct traits *traits; /* by piece */
	uint8_t *saved;        /* by node: MAX_COST less the cost of the best path so far */
	VEC(uint32_t) buckets[MAX_COST];
};

static void offer(struct search *search, uint32_t node, unsigned cost)
{
	if (cost >= MAX_COST || MAX_COST - cost <= search->saved[node])
		return;
	search->saved[node] = MAX_COST - cost;
	VEC_PUSH(search->graph->model->arena, &search->buckets[cost], node);
}

static bool is_constructor_array(const struct piece *piece)
{
	return section_is(piece->name, ".init_array") || section_is(piece->name, ".fini_array");
}

static const struct traits *traits_of(struct search *search, const struct piece *piece)
{
	struct traits *traits = &search->traits[piece->id];

	if (traits->known)
		return traits;
	traits->known = true;
	traits->rare = piece_is_unwind(piece) || text_after(piece->name, ".text.unlikely");
	traits->certain = text_after(piece->name, ".text.startup") || is_constructor_array(piece);
	VEC_EACH (symbol, &piece->symbols)
		traits->certain |= strcmp((*symbol)->name, "main") == 0;
	/* A small function makes most of its calls, and a large one only a few. */
	if (!is_constructor_array(piece))
		traits->spread = (piece->kind == PIECE_CODE ? 1 : HALVING / 2) +
		                 HALVING * log2f(1 + piece->relocs.count / 16.0F) / 2;
	return traits;
}

static void visit(struct search *search, uint32_t index, unsigned cost)
{
	const struct node *nodes = search->graph->nodes.items, *node = &nodes[index];
	unsigned spread = traits_of(search, node->piece)->spread;

	for (size_t i = 0; i < node->piece->relocs.count; i++) {
		uint32_t to = node->edges[i].to;

		if (node->edges[i].kind != TO_PIECE || MAX_COST - cost <= search->saved[to])
			continue;
		const struct traits *target = traits_of(search, nodes[to].piece);
		offer(search, to,
		      cost + (target->rare ? RARE
		              : target->certain
		                      ? 0
		                      : spread + (nodes[to].piece->string ? HALVING : 0)));
	}
}

float *heat_estimate(const struct graph *graph)
{
	struct arena *arena = graph->model->arena;
	struct search search = { .graph = graph,
		                 .traits = ARENA_ARRAY(arena, struct traits,
		                                       graph->model->piece_count),
		                 .saved = ARENA_ARRAY(arena, uint8_t, graph->nodes.count) };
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
