/* As in a lone link, an ifunc is a stub that jumps through a slot, which libc fills at start-up. */
#include "link/reach/walker.h"
#include "link/target/stub.h"

#include <string.h>

const struct symbol *walker_ifunc_stub(struct walker *walker, const struct symbol *symbol)
{
	void **known = map_slot(walker->region, &walker->ifuncs_by_symbol, &symbol, sizeof(symbol));
	struct region *region = walker->region;
	struct ifunc_stub *ifunc = *known;

	if (!ifunc) {
		struct symbol *resolver = piece_symbol(region, symbol->piece, symbol->value);
		struct stub_pieces stub = stub_make(
			region, &walker->model->piece_count, walker->graph->runtime,
			region_printf(region, "crunch_ifunc.%s", symbol->name), PIECE_RELRO);

		resolver->type = STT_FUNC;
		resolver->name = symbol->name;
		ifunc = *known = REGION_NEW(region, struct ifunc_stub);
		*ifunc = (struct ifunc_stub){ .resolver = resolver,
			                      .stub = stub.entry,
			                      .slot = piece_symbol(region, stub.slot, 0) };
	}
	if (ifunc->last_user != walker->graph->programs.count) {
		ifunc->last_user = walker->graph->programs.count;
		VEC_PUSH(walker->region, &walker->ifuncs, *ifunc);
		walker_edge(walker, ifunc->resolver);
	}
	return ifunc->stub;
}

/* libc's resolvers come first, since the program's own may call string functions. */
static int by_resolver(const void *a, const void *b)
{
	const struct symbol *x = ((const struct ifunc_stub *)a)->resolver;
	const struct symbol *y = ((const struct ifunc_stub *)b)->resolver;

	if (x->object->in_libc != y->object->in_libc)
		return ORDER(y->object->in_libc, x->object->in_libc);
	return x->piece != y->piece ? ORDER(x->piece->id, y->piece->id) : strcmp(x->name, y->name);
}

bool walker_list_ifuncs(struct walker *walker)
{
	const struct machine *machine = walker->graph->target->machine;
	struct piece *table = walker->ifunc_table;

	if (walker_find(walker, table) == NO_NODE && walker->ifuncs.count) {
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
			VEC_PUSH(walker->region, &table->relocs,
			         (struct reloc){ .offset = table->size,
			                         .symbol = pair[i],
			                         .type = machine->absolute_word });
	}
	table->align = machine->word;
	table->size += machine->word;
	return true;
}
