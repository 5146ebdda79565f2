/*
 * Each edge is followed with some probability, and a node's heat is that of the likeliest path to
 * it from the entry. Probabilities are kept as costs, in eighths of a halving, so this is a search
 * for shortest paths with a bucket for each cost.
 */
#include "link/heat/heat.h"
#include "link/input/section.h"

#include <math.h>
#include <string.h>

enum { HALVING = 8, RARE = 6 * HALVING, MAX_COST = 24 * HALVING, SHORTEST_SENTENCE = 8 };

static_assert(MAX_COST <= UINT8_MAX, "a search keeps costs in bytes");

struct traits {
	bool known, rare, certain;
	uint16_t *costs; /* 1 + that of each edge, as the first program to follow it found it */
};

struct search {
	struct region *region;
	const struct graph *graph;
	struct traits *traits; /* by piece */
	uint8_t *saved;        /* by node: MAX_COST less the cost of the best path so far */

	VEC(uint32_t) buckets[MAX_COST];
};

static bool is_constructor_array(const struct piece *piece)
{
	return section_is(piece->name, ".init_array") || section_is(piece->name, ".fini_array");
}

/* A sentence is mostly an error or a line of help. */
static bool is_sentence(const struct piece *piece)
{
	return piece->string && piece->size > SHORTEST_SENTENCE &&
	       memchr(piece->bytes, ' ', piece->size);
}

static struct traits *traits_of(struct search *search, const struct piece *piece)
{
	struct traits *traits = &search->traits[piece->id];

	if (traits->known)
		return traits;
	traits->known = true;
	traits->rare = piece_is_unwind(piece) || text_after(piece->name, ".text.unlikely") ||
	               is_sentence(piece);
	traits->certain = text_after(piece->name, ".text.startup") || is_constructor_array(piece);
	VEC_EACH (symbol, &piece->symbols)
		traits->certain |= strcmp((*symbol)->name, "main") == 0;
	return traits;
}

static const struct piece *target_of(const struct search *search, const struct edge *edge)
{
	return edge->kind == TO_PIECE ? search->graph->nodes.items[edge->to].piece : nullptr;
}

static unsigned edge_cost(struct search *search, const struct node *node, size_t edge)
{
	const struct piece *from = node->piece;
	const struct reloc *reloc = &from->relocs.items[edge];
	const struct traits *target = traits_of(search, target_of(search, &node->edges[edge]));

	if (target->rare)
		return RARE;
	if (target->certain || is_constructor_array(from))
		return 0;
	/* The runtime is short and straight, and the arena spares most runs libc's allocator. */
	if (from->object && from->object->in_runtime)
		return text_after(reloc->symbol->name, "crunch_real_") ? HALVING : 0;
	/* A small function follows most of its edges, and a large one mostly its first. */
	float breadth = log2f(1 + from->relocs.count / 16.0F);
	if (from->kind != PIECE_CODE)
		return 5 + HALVING * breadth;
	float cost = 1 + 2 * breadth + 2 * log2f(1 + edge / 8.0F) +
	             (reloc->role == RELOC_BRANCH ? 0 : 2);
	/* What comes straight after a sentence is likely to print it. */
	const struct piece *before = edge ? target_of(search, &node->edges[edge - 1]) : nullptr;
	return before && is_sentence(before) ? cost + 1.5F * HALVING : cost;
}

static void offer(struct search *search, uint32_t node, unsigned cost)
{
	if (cost >= MAX_COST || MAX_COST - cost <= search->saved[node])
		return;
	search->saved[node] = MAX_COST - cost;
	VEC_PUSH(search->region, &search->buckets[cost], node);
}

static void visit(struct search *search, uint32_t index, unsigned cost)
{
	const struct node *node = &search->graph->nodes.items[index];
	struct traits *traits = traits_of(search, node->piece);

	if (!traits->costs)
		traits->costs = REGION_ARRAY(search->region, uint16_t, node->piece->relocs.count);
	for (size_t i = 0; i < node->piece->relocs.count; i++) {
		if (node->edges[i].kind != TO_PIECE)
			continue;
		if (!traits->costs[i])
			traits->costs[i] = 1 + edge_cost(search, node, i);
		offer(search, node->edges[i].to, cost + traits->costs[i] - 1);
	}
}

float *heat_estimate(struct region *region, const struct graph *graph)
{
	struct search search = { .region = region,
		                 .graph = graph,
		                 .traits = REGION_ARRAY(region, struct traits, graph->piece_count),
		                 .saved = REGION_ARRAY(region, uint8_t, graph->nodes.count) };
	float *heat = REGION_ARRAY(region, float, graph->nodes.count);

	VEC_EACH (program, &graph->programs) {
		offer(&search, program->first, 0);
		if (program->headers != NO_NODE)
			offer(&search, program->headers, 0);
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
