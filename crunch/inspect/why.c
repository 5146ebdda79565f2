#include "inspect/why.h"

#include "base/file.h"

#include <string.h>

struct story {
	const char *chain;
	struct words programs;
};

static bool defines(const struct piece *piece, const char *name)
{
	VEC_EACH (symbol, &piece->symbols)
		if (strcmp((*symbol)->name, name) == 0)
			return true;
	return false;
}

/* The name by which its parent refers to the node, and the object that has it. */
static const char *describe_step(struct region *region, const struct graph *graph, uint32_t index,
                                 const char *name)
{
	const struct node *node = &graph->nodes.items[index];
	const struct node *parent =
		node->parent == NO_NODE ? nullptr : &graph->nodes.items[node->parent];
	const struct object *object = node->piece->object;

	for (size_t i = 0; !name && parent && i < parent->piece->relocs.count; i++) {
		const struct symbol *reference = parent->piece->relocs.items[i].symbol;

		if (parent->edges[i].kind == TO_PIECE && parent->edges[i].to == index &&
		    reference->global)
			name = reference->name;
	}
	name = name ? name : piece_label(node->piece);
	VEC_EACH (symbol, &node->piece->symbols)
		if (strcmp((*symbol)->name, name) == 0)
			object = (*symbol)->object;
	return region_printf(region, "  %-30s %s\n", name, object ? path_base(object->name) : "");
}

static const char *describe_chain(struct region *region, const struct graph *graph, uint32_t index,
                                  const char *symbol)
{
	struct words backwards = {}, steps = {};

	for (; index != NO_NODE; index = graph->nodes.items[index].parent, symbol = nullptr)
		words_add(region, &backwards, describe_step(region, graph, index, symbol));
	while (backwards.count)
		words_add(region, &steps, backwards.items[--backwards.count]);
	return words_join(region, &steps, "");
}

bool why_print(struct region *region, struct diag *diag, const struct graph *graph,
               const char *symbol, const char *program)
{
	VEC(struct story) stories = {};
	struct map numbers = {};
	bool known = false;

	VEC_EACH (reached, &graph->programs) {
		const char *name = reached->resolution->link->program;

		if (program && strcmp(program, name) != 0)
			continue;
		known = true;
		for (uint32_t node = reached->first; node < reached->end; node++) {
			if (!defines(graph->nodes.items[node].piece, symbol))
				continue;
			const char *chain = describe_chain(region, graph, node, symbol);
			struct story *story =
				VEC_AT(region, &stories,
			               map_number(region, &numbers, chain, strlen(chain)));
			story->chain = chain;
			words_add(region, &story->programs, name);
		}
	}
	VEC_EACH (story, &stories)
		printf("%s:\n%s", words_join(region, &story->programs, " "), story->chain);
	if (!known)
		return diag_error(diag, NOWHERE, "the config has no program '%s'", program);
	return stories.count || diag_error(diag, NOWHERE, "'%s' is not in %s", symbol,
	                                   program ? program : "the binary");
}
