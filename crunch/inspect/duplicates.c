/* Finds the functions and tables that are stored more than once under one name. */
#include "inspect/size.h"

#include <string.h>

struct family {
	const char *name;
	VEC(const struct unit *) copies;
	uint64_t wasted;
};

static bool same_bytes(const struct piece *a, const struct piece *b)
{
	return a->size == b->size && a->relocs.count == b->relocs.count &&
	       (a->bytes && b->bytes ? memcmp(a->bytes, b->bytes, a->size) == 0
	                             : a->bytes == b->bytes);
}

static const char *find_reason(struct region *region, const struct layout *layout,
                               const struct family *family)
{
	const struct unit *a = family->copies.items[0], *b = family->copies.items[1];
	const char *reason = "one program can tell the copies apart by address";

	VEC_EACH (copy, &family->copies)
		if (!same_bytes(a->piece, (*copy)->piece))
			return "the copies differ: other sources or other flags";
	for (size_t i = a->piece->relocs.count; i--;) {
		const struct edge *x = &a->edges[i], *y = &b->edges[i];
		const struct reloc *reloc = &a->piece->relocs.items[i];
		const struct unit *target =
			x->kind == TO_PIECE ? &layout->units.items[x->to] : nullptr;

		if ((x->kind == y->kind && x->to == y->to && x->offset == y->offset) ||
		    target == a || reloc->role == RELOC_COMPANION)
			continue;
		reason = region_printf(region, "each has its own %s",
		                       reloc->symbol->global || !target ? reloc->symbol->name
		                       : target->piece->string ? "string"
		                                               : piece_label(target->piece));
	}
	return reason;
}

static int by_waste(const void *a, const void *b)
{
	const struct family *x = a, *y = b;

	return x->wasted != y->wasted ? ORDER(y->wasted, x->wasted) : strcmp(x->name, y->name);
}

/* Two programs' own main or usage are not copies of each other, unless their bytes are equal. */
static const char *family_key(struct region *region, const struct piece *piece)
{
	bool from_library = text_ends_with(piece->object->name, ")");

	return region_printf(region, "%s %s %lld", piece_label(piece), piece->object->source,
	                     from_library ? 0 : (long long)piece->size);
}

json_t *size_duplicates(struct region *region, const struct layout *layout)
{
	VEC(struct family) families = {}, repeated = {};
	struct map numbers = {};
	json_t *list = json_array();

	VEC_EACH (unit, &layout->units) {
		if (unit->cell || !unit->piece->object || !unit->piece->symbols.count)
			continue;
		const char *key = family_key(region, unit->piece);
		struct family *family =
			VEC_AT(region, &families, map_number(region, &numbers, key, strlen(key)));

		family->name = piece_label(unit->piece);
		family->wasted += family->copies.count ? unit->piece->size : 0;
		VEC_PUSH(region, &family->copies, unit);
	}
	VEC_EACH (family, &families)
		if (family->wasted)
			VEC_PUSH(region, &repeated, *family);
	VEC_SORT(&repeated, by_waste);
	VEC_EACH (family, &repeated)
		json_array_append_new(
			list,
			json_pack("{so so sI sI so}", "name", value_of_text(family->name), "source",
		                  value_of_text(family->copies.items[0]->piece->object->source),
		                  "copies", (json_int_t)family->copies.count, "wasted",
		                  (json_int_t)family->wasted, "reason",
		                  value_of_text(find_reason(region, layout, family))));
	return list;
}
