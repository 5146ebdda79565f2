/* A program's nodes are also the queue of its walk: each is expanded in the order of its number. */
#include "link/reach/walker.h"

uint32_t walker_find(struct walker *walker, const struct piece *piece)
{
	uint32_t last = *VEC_AT(walker->region, &walker->nodes, piece->id);

	return last > walker->program->first ? last - 1 : NO_NODE;
}

uint32_t walker_node(struct walker *walker, const struct piece *piece)
{
	struct graph *graph = walker->graph;

	if (walker_find(walker, piece) == NO_NODE) {
		VEC_PUSH(walker->region, &graph->nodes,
		         (struct node){ piece, nullptr, walker->from, graph->programs.count - 1 });
		walker->nodes.items[piece->id] = graph->nodes.count;
	}
	return walker->nodes.items[piece->id] - 1;
}

struct edge walker_edge(struct walker *walker, const struct symbol *symbol)
{
	struct part host = scope_host(walker->scope, symbol->piece);
	struct edge edge = { .kind = TO_PIECE, .offset = host.offset + symbol->value };

	if (host.piece->kind == PIECE_TLS)
		edge.type = STT_TLS;
	else if (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC)
		edge.type = STT_FUNC;
	edge.to = walker_node(walker, host.piece);
	return edge;
}
