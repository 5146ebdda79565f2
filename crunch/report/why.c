#include "report/why.h"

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
static const char *describe_step(const struct graph *graph, uint32_t index, const char *name)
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
	return arena_printf(graph->model->arena, "  %-30s %s\n", name,
	                    object ? path_base(object->name) : "");
}

static const char *describe_chain(const struct graph *graph, uint32_t index, const char *symbol)
{
	struct arena *arena = graph->model->arena;
	struct words backwards = {}, steps = {};

	for (; index != NO_NODE; index = graph->nodes.items[index].parent, symbol = nullptr)
		words_add(arena, &backwards, describe_step(graph, index, symbol));
	while (backwards.count)
		words_add(arena, &steps, backwards.items[--backwards.count]);
	return words_join(arena, &steps, "");
}

bool why_print(struct diag *diag, const struct graph *graph, const char *symbol,
               const char *program)
{
	struct arena *arena = graph->model->arena;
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
			const char *chain = describe_chain(graph, node, symbol);
			struct story *story = VEC_AT(
				arena, &stories, map_number(arena, &numbers, chain, strlen(chain)));
			story->chain = chain;
			words_add(arena, &story->programs, name);
		}
	}
	VEC_EACH (story, &stories)
		printf("%s:\n%s", words_join(arena, &story->programs, " "), story->chain);
	if (!known)
		return diag_error(diag, NOWHERE, "the config has no program '%s'", program);
	return stories.count || diag_error(diag, NOWHERE, "'%s' is not in %s", symbol,
	                                   program ? program : "the binary");
}
