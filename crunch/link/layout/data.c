/*
 * Every page that a process writes costs a fault and a page of memory, so each program's variables
 * are packed into as few as can be: those that it surely writes first, then the
 * buffers that it may never touch.
 */
#include "link/layout/overlay.h"
#include "link/layout/plan.h"
#include "runtime/abi.h"

#include <math.h>

enum { MEDIUM = 2048 };

/* A variable goes among the first if a run touches it with this chance for each byte. */
constexpr float WORTH_PACKING = 0.00005F;

/* Cells are placed in this order. */
enum rank { RANK_HOT, RANK_EDATA, RANK_COLD, RANK_END };

struct cell {
	uint32_t unit;
	enum rank rank;
	float priority;
	uint64_t size, align;
};

VEC_NAMED(cells, struct cell);

static int by_rank(const void *a, const void *b)
{
	const struct cell *x = a, *y = b;

	if (x->rank != y->rank)
		return ORDER(x->rank, y->rank);
	return x->priority != y->priority ? ORDER(y->priority, x->priority)
	                                  : ORDER(x->unit, y->unit);
}

/* heat is summed over the users. An ordered program has all its initialised data before edata. */
static struct cell make_cell(uint32_t index, const struct unit *unit, float heat, bool initialised,
                             bool ordered)
{
	static const enum rank ranks[] = { [PLACE_ANYWHERE] = RANK_COLD,
		                           [PLACE_EDATA] = RANK_EDATA,
		                           [PLACE_END] = RANK_END };
	/* Initializers are copied in aligned words of four bytes. */
	struct cell cell = { index, ranks[unit->piece->place], 0, unit->piece->size,
		             unit->align < 4 ? 4 : unit->align };
	uint64_t room = cell.size + cell.align;

	if (cell.rank == RANK_COLD &&
	    (initialised ||
	     (!ordered && room <= MEDIUM && heat / unit->users.count / room > WORTH_PACKING)))
		cell.rank = RANK_HOT;
	/* What many share needs a place that is free in all of them, so it goes first. */
	cell.priority =
		cell.rank == RANK_HOT ? unit->users.count / (MEDIUM / 4.0F + room) : 1.0F / room;
	/* The entry surely writes an initial value. A variable that starts as zero may stay so. */
	if (cell.rank == RANK_HOT && !initialised)
		cell.priority *= sqrtf(heat / unit->users.count);
	return cell;
}

static void place_in_file(struct layout *layout, uint32_t index, enum zone zone)
{
	const struct unit *unit = &layout->units.items[index];
	struct extent *extent = &layout->zones[zone];

	extent->size = align_up(extent->size, unit->align);
	layout->spots.items[index] = (struct spot){ zone, extent->size };
	extent->size += unit->piece->size;
	extent->align = unit->align > extent->align ? unit->align : extent->align;
}

static struct cells sorted_cells(struct plan *plan, enum piece_kind kind)
{
	const struct layout *layout = plan->layout;
	bool *initialised = REGION_ARRAY(plan->region, bool, layout->units.count);
	const float *heat = plan_unit_heat(plan);
	struct cells cells = {};

	VEC_EACH (initializer, &plan->layout->sharing->initializers)
		initialised[initializer->cell] = true;
	for (uint32_t i = 0; i < layout->units.count; i++) {
		const struct unit *unit = &layout->units.items[i];

		if (!unit->cell || unit->piece->kind != kind)
			continue;
		bool ordered = plan->graph->programs.items[unit->users.items[0]].private_data;
		VEC_PUSH(plan->region, &cells,
		         make_cell(i, unit, heat[i], initialised[i], ordered));
	}
	VEC_SORT(&cells, by_rank);
	return cells;
}

static void place_cell(struct plan *plan, struct overlay *overlay, const struct cell *cell,
                       enum zone zone)
{
	struct layout *layout = plan->layout;
	const struct users *users = &layout->units.items[cell->unit].users;
	bool above = cell->rank == RANK_EDATA || cell->rank == RANK_END ||
	             (cell->rank == RANK_COLD &&
	              plan->graph->programs.items[users->items[0]].private_data);

	layout->spots.items[cell->unit] =
		(struct spot){ zone, (above ? overlay_append : overlay_place)(
					     overlay, users, cell->size, cell->align) };
	if (cell->align > layout->zones[zone].align)
		layout->zones[zone].align = cell->align;
}

/* Shared variables lie nearest the thread pointer, so each program's block can stop early. */
static void place_tls(struct plan *plan)
{
	struct layout *layout = plan->layout;
	struct extent *zone = &layout->zones[ZONE_TLS];
	struct overlay *overlay = overlay_new(plan->region, plan->graph->programs.count, 0);
	struct cells cells = sorted_cells(plan, PIECE_TLS);

	VEC_EACH (cell, &cells) {
		cell->size = align_up(cell->size ? cell->size : 1, cell->align);
		place_cell(plan, overlay, cell, ZONE_TLS);
	}
	for (uint32_t i = 0; cells.count && i < plan->graph->programs.count; i++) {
		uint64_t size = plan->programs[i].tls_size =
			align_up(overlay_top(overlay, i), zone->align);

		zone->size = size > zone->size ? size : zone->size;
	}
	VEC_EACH (cell, &cells) {
		struct spot *spot = &layout->spots.items[cell->unit];

		if (plan->graph->target->machine->tls_below)
			spot->offset = zone->size - spot->offset - cell->size;
	}
}

uint64_t plan_initializer_offset(const struct plan *plan, uint32_t program, uint32_t cell)
{
	const struct program_plan *own = &plan->programs[program];
	struct spot spot = plan->layout->spots.items[cell];

	if (spot.zone != ZONE_TLS)
		return spot.offset;
	if (plan->graph->target->machine->tls_below)
		spot.offset -= plan->layout->zones[ZONE_TLS].size - own->tls_size;
	return own->tls_template + spot.offset;
}

static void place_relro(struct plan *plan)
{
	struct overlay *overlay = overlay_new(plan->region, plan->graph->programs.count, 0);
	struct cells cells = sorted_cells(plan, PIECE_RELRO);

	VEC_EACH (cell, &cells)
		place_cell(plan, overlay, cell, ZONE_OVERLAY);
	for (uint32_t i = 0; i < plan->graph->programs.count; i++) {
		uint64_t size = align_up(overlay_top(overlay, i), plan->graph->target->page);

		plan->relro_size = size > plan->relro_size ? size : plan->relro_size;
	}
}

/* Room for the template of each program's TLS, either the small ones or the large. */
static void place_tls_templates(struct plan *plan, struct overlay *overlay, bool large)
{
	struct extent *zones = plan->layout->zones;

	for (uint32_t i = 0; i < plan->graph->programs.count; i++) {
		struct program_plan *own = &plan->programs[i];

		if (own->tls_size && large == (own->tls_size > MEDIUM))
			own->tls_template = overlay_place(overlay, &(struct users){ &i, 1, 1 },
			                                  own->tls_size, zones[ZONE_TLS].align);
	}
	if (zones[ZONE_TLS].align > zones[ZONE_OVERLAY].align)
		zones[ZONE_OVERLAY].align = zones[ZONE_TLS].align;
}

static void place_overlay(struct plan *plan)
{
	struct extent *zone = &plan->layout->zones[ZONE_OVERLAY];
	struct overlay *overlay =
		overlay_new(plan->region, plan->graph->programs.count, plan->relro_size);
	struct cells cells = sorted_cells(plan, PIECE_DATA);
	size_t next = 0;

	for (; next < cells.count && cells.items[next].rank < RANK_COLD; next++)
		place_cell(plan, overlay, &cells.items[next], ZONE_OVERLAY);
	place_tls_templates(plan, overlay, false);
	for (; next < cells.count && cells.items[next].rank < RANK_END; next++)
		place_cell(plan, overlay, &cells.items[next], ZONE_OVERLAY);
	place_tls_templates(plan, overlay, true);
	for (; next < cells.count; next++)
		place_cell(plan, overlay, &cells.items[next], ZONE_OVERLAY);

	zone->size = plan->relro_size + CRUNCH_PAGE;
	for (uint32_t i = 0; i < plan->graph->programs.count; i++) {
		uint64_t extent = plan->programs[i].extent =
			align_up(overlay_top(overlay, i), CRUNCH_PAGE);

		if (!plan->graph->programs.items[i].large_data && extent > zone->size)
			zone->size = extent;
	}
	/* libc protects whole pages of RELRO data. */
	if (plan->relro_size && zone->align < plan->graph->target->page)
		zone->align = plan->graph->target->page;
}

void plan_data(struct plan *plan)
{
	struct layout *layout = plan->layout;

	for (uint32_t i = 0; i < layout->units.count; i++) {
		const struct unit *unit = &layout->units.items[i];

		if (unit_is_file_data(unit))
			place_in_file(layout, i,
			              unit->piece->kind == PIECE_TLS ? ZONE_TLS : ZONE_DATA);
	}
	place_tls(plan);
	place_relro(plan);
	place_overlay(plan);
	VEC_EACH (initializer, &plan->layout->sharing->initializers) {
		if (initializer->piece->kind != PIECE_TLS)
			continue;
		VEC_EACH (user, &initializer->users) {
			struct program_plan *own = &plan->programs[*user];
			uint64_t end = plan_initializer_offset(plan, *user, initializer->cell) +
			               initializer->piece->size - own->tls_template;

			own->tls_template_size =
				end > own->tls_template_size ? end : own->tls_template_size;
		}
	}
}
