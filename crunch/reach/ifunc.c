/* As in a lone link, an ifunc is a stub that jumps through a slot, which libc fills at start-up. */
#include "reach/walker.h"

#include <string.h>

const struct symbol *walker_ifunc_stub(struct walker *walker, const struct symbol *symbol)
{
	void **known = map_slot(walker->arena, &walker->ifuncs_by_symbol, &symbol, sizeof(symbol));
	struct model *model = walker->graph->model;
	struct ifunc *ifunc = *known;

	if (!ifunc) {
		struct symbol *resolver = model_symbol(model, symbol->piece, symbol->value);
		struct piece *slot;

		resolver->type = STT_FUNC;
		resolver->name = symbol->name;
		ifunc = *known = ARENA_NEW(walker->arena, struct ifunc);
		ifunc->stub =
			runtime_stub(model, walker->graph->runtime,
		                     arena_printf(walker->arena, "crunch_ifunc.%s", symbol->name),
		                     PIECE_RELRO, &slot);
		ifunc->resolver = resolver;
		ifunc->slot = model_symbol(model, slot, 0);
	}
	if (ifunc->round != walker->scope.round) {
		ifunc->round = walker->scope.round;
		VEC_PUSH(walker->arena, &walker->ifuncs, *ifunc);
		walker_edge(walker, ifunc->resolver);
	}
	return ifunc->stub;
}

/* libc's resolvers come first, since the program's own may call string functions. */
static int by_resolver(const void *a, const void *b)
{
	const struct symbol *x = ((const struct ifunc *)a)->resolver;
	const struct symbol *y = ((const struct ifunc *)b)->resolver;

	if (x->object->in_libc != y->object->in_libc)
		return ORDER(y->object->in_libc, x->object->in_libc);
	return x->piece != y->piece ? ORDER(x->piece->id, y->piece->id) : strcmp(x->name, y->name);
}

bool walker_list_ifuncs(struct walker *walker)
{
	const struct machine *machine = walker->graph->target->machine;
	struct piece *table = walker->ifunc_table;
	uint32_t node = scope_placement(&walker->scope, table)->node;

	if (node == NO_NODE && walker->ifuncs.count) {
		diag_error(walker->diag, walker->link->line->place, "%s: %s has an ifunc, %s",
		           walker->link->program, walker->ifuncs.items[0].resolver->object->name,
		           "which only static glibc can set up");
		diag_note(walker->diag,
		          "build without ifunc and target_clones, or statically with glibc");
		return false;
	}
	VEC_SORT(&walker->ifuncs, by_resolver);
	VEC_EACH (ifunc, &walker->ifuncs) {
		const struct symbol *pair[] = { ifunc->slot, ifunc->resolver };

		for (size_t i = 0; i < COUNT_OF(pair); i++, table->size += machine->word)
			VEC_PUSH(walker->arena, &table->relocs,
			         (struct reloc){ .offset = table->size,
			                         .symbol = pair[i],
			                         .type = machine->absolute_word });
	}
	table->align = machine->word;
	table->size += machine->word;
	if (node != NO_NODE)
		walker_expand(walker, node);
	return true;
}
