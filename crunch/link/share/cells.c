/*
 * A variable gets its initial value in one of two ways. A cell lies in the overlay, and the entry
 * copies the chosen program's value there: programs that disagree about it can share the code that
 * uses it, but copying dirties its pages. Any other variable lies in the file, at an address of its
 * own; that is cheaper for bulky data, but a file with any data costs every program one more
 * mapping.
 */
#include "link/share/cells.h"

enum {
	PAGE = 4096,
	SMALL = 64,            /* not worth a place in the file */
	COPY_BUDGET = 8 << 10, /* bytes that are always worth copying for one program */
	MOST_BULK = 32 << 10,  /* what one program may copy besides, to spare all the mapping */
};

/* An initializer lies elsewhere, so its relocations must not depend on its place. */
static bool can_copy(const struct graph *graph, const struct piece *piece)
{
	VEC_EACH (reloc, &piece->relocs)
		if (!machine_address_width(graph->target->machine, reloc->type))
			return false;
	return true;
}

bool cells_may_vary(const struct graph *graph, const struct piece *piece)
{
	if (piece->kind == PIECE_TLS)
		return !graph->target->dynamic;
	/* Data this large or this aligned keeps one value, so that it can stay in the file. */
	return piece_is_writable(piece) && can_copy(graph, piece) &&
	       (!piece->bytes || piece->kind == PIECE_RELRO ||
	        (piece->size < PAGE && piece->align < PAGE));
}

static void move_bulk_to_file(struct region *region, struct sharing *sharing)
{
	uint64_t *copied = REGION_ARRAY(region, uint64_t, sharing->graph->programs.count);
	size_t kept = 0;

	VEC_EACH (initializer, &sharing->initializers)
		VEC_EACH (user, &initializer->users)
			copied[*user] += initializer->piece->kind == PIECE_DATA
			                         ? initializer->piece->size
			                         : 0;
	VEC_EACH (initializer, &sharing->initializers) {
		struct unit *unit = &sharing->units.items[initializer->cell];
		bool bulk = initializer->piece->kind == PIECE_DATA &&
		            initializer->piece->size > SMALL &&
		            initializer->users.count == unit->users.count;

		VEC_EACH (user, &initializer->users)
			bulk &= copied[*user] > COPY_BUDGET;
		if (bulk) {
			unit->cell = false;
			unit->piece = initializer->piece;
			unit->edges = initializer->edges;
		} else {
			sharing->initializers.items[kept++] = *initializer;
		}
	}
	sharing->initializers.count = kept;
}

/* A mapping costs an exec about as much as a page that it copies. */
static bool copying_is_cheaper(struct region *region, const struct sharing *sharing)
{
	size_t programs = sharing->graph->programs.count;
	uint64_t *bulk = REGION_ARRAY(region, uint64_t, programs), pages = 0;

	VEC_EACH (unit, &sharing->units) {
		if (!unit_is_file_data(unit))
			continue;
		if (unit->align >= PAGE || !can_copy(sharing->graph, unit->piece))
			return false;
		VEC_EACH (user, &unit->users)
			bulk[*user] += unit->piece->size;
	}
	for (size_t i = 0; i < programs; i++) {
		if (bulk[i] > MOST_BULK)
			return false;
		pages += align_up(bulk[i], PAGE) / PAGE;
	}
	return pages < programs;
}

void cells_settle(struct region *region, struct sharing *sharing)
{
	move_bulk_to_file(region, sharing);
	/* A dynamic binary has data of the loader's anyway. */
	if (sharing->graph->target->dynamic || !copying_is_cheaper(region, sharing))
		return;
	for (uint32_t i = 0; i < sharing->units.count; i++) {
		struct unit *unit = &sharing->units.items[i];

		if (!unit_is_file_data(unit))
			continue;
		unit->cell = true;
		VEC_PUSH(region, &sharing->initializers,
		         (struct initializer){ i, unit->piece, unit->edges, unit->users });
	}
}
