/*
 * The entry copies a program's initial values into the overlay, which dirties their pages. Bulky
 * data can stay in the file instead, but a file with any data costs every program one more mapping.
 */
#include "layout/plan.h"
#include "runtime/abi.h"

enum {
	SMALL = 64,            /* not worth a place in the file */
	COPY_BUDGET = 8 << 10, /* bytes that are always worth copying for one program */
	MOST_BULK = 32 << 10,  /* what one program may copy besides, to spare all the mapping */
};

static void move_bulk_to_file(struct plan *plan)
{
	const struct sharing *sharing = plan->layout->sharing;
	uint64_t *copied = ARENA_ARRAY(plan->arena, uint64_t, plan->graph->programs.count);

	VEC_EACH (image, &sharing->images)
		VEC_EACH (user, &image->users)
			copied[*user] += image->piece->kind == PIECE_DATA ? image->piece->size : 0;
	VEC_EACH (image, &sharing->images) {
		struct unit *unit = &plan->layout->units.items[image->cell];
		bool bulk = image->piece->kind == PIECE_DATA && image->piece->size > SMALL &&
		            image->users.count == unit->users.count;

		VEC_EACH (user, &image->users)
			bulk &= copied[*user] > COPY_BUDGET;
		if (bulk) {
			unit->cell = false;
			unit->piece = image->piece;
			unit->edges = image->edges;
		} else {
			VEC_PUSH(plan->arena, &plan->images, *image);
		}
	}
}

bool unit_is_file_data(const struct unit *unit)
{
	return piece_is_writable(unit->piece) && !unit->cell;
}

/* A mapping costs an exec about as much as a page that it copies. */
static bool copying_is_cheaper(const struct plan *plan)
{
	size_t programs = plan->graph->programs.count;
	uint64_t *bulk = ARENA_ARRAY(plan->arena, uint64_t, programs), pages = 0;

	VEC_EACH (unit, &plan->layout->units) {
		if (!unit_is_file_data(unit))
			continue;
		if (unit->align >= CRUNCH_PAGE || !share_can_copy(plan->graph, unit->piece))
			return false;
		VEC_EACH (user, &unit->users)
			bulk[*user] += unit->piece->size;
	}
	for (size_t i = 0; i < programs; i++) {
		if (bulk[i] > MOST_BULK)
			return false;
		pages += align_up(bulk[i], CRUNCH_PAGE) / CRUNCH_PAGE;
	}
	return pages < programs;
}

void plan_copying(struct plan *plan)
{
	move_bulk_to_file(plan);
	/* A dynamic binary has data of the loader's anyway. */
	if (plan->graph->dynamic || !copying_is_cheaper(plan))
		return;
	for (uint32_t i = 0; i < plan->layout->units.count; i++) {
		struct unit *unit = &plan->layout->units.items[i];

		if (!unit_is_file_data(unit))
			continue;
		unit->cell = true;
		VEC_PUSH(plan->arena, &plan->images,
		         (struct image){ i, unit->piece, unit->edges, unit->users });
	}
}
