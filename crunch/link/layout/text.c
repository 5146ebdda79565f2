#include "link/layout/text.h"

enum { LARGEST_PLUG = 31 };

void text_append(struct plan *plan, uint32_t index)
{
	struct layout *layout = plan->layout;
	const struct unit *unit = &layout->units.items[index];
	struct extent *zone = &layout->zones[ZONE_TEXT];

	zone->size = align_up(zone->size, unit->align);
	layout->spots.items[index] = (struct spot){ ZONE_TEXT, zone->size };
	VEC_PUSH(plan->region, &layout->text, index);
	zone->size += unit->piece->size;
}

/* Within a window only the caches care, so code stays with code, in link order. */
static int by_shape(const void *a, const void *b, void *units)
{
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	const struct unit *x = (const struct unit *)units + i, *y = (const struct unit *)units + j;

	if (x->piece->kind != y->piece->kind)
		return ORDER(x->piece->kind, y->piece->kind);
	if (x->align != y->align)
		return ORDER(y->align, x->align);
	return x->piece->id != y->piece->id ? ORDER(x->piece->id, y->piece->id) : ORDER(i, j);
}

/* Fills the gap that an alignment would leave with short strings. plugs lists them by size. */
static void plug_gap(struct plan *plan, struct unit_list *plugs, uint64_t align)
{
	const struct extent *zone = &plan->layout->zones[ZONE_TEXT];
	uint64_t end = align_up(zone->size, align);

	for (uint64_t size = LARGEST_PLUG; size && zone->size < end; size--)
		while (plugs[size].count && size <= end - zone->size)
			text_append(plan, plugs[size].items[--plugs[size].count]);
}

void text_append_all(struct plan *plan, uint32_t *indices, size_t count)
{
	struct unit *units = plan->layout->units.items;
	struct unit_list plugs[LARGEST_PLUG + 1] = {};

	if (count)
		qsort_r(indices, count, sizeof(*indices), by_shape, units);
	for (size_t i = 0; i < count; i++) {
		const struct unit *unit = &units[indices[i]];

		if (unit->piece->string && unit->align == 1 && unit->piece->size <= LARGEST_PLUG)
			VEC_PUSH(plan->region, &plugs[unit->piece->size], indices[i]);
	}
	for (size_t i = 0; i < count; i++) {
		if (!plan_awaits_text(plan, indices[i]))
			continue;
		plug_gap(plan, plugs, units[indices[i]].align);
		text_append(plan, indices[i]);
	}
}
