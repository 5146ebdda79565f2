#include "link/input/cut.h"

#include <string.h>

enum { FDE_CIE_POINTER = 4, FDE_FIRST_ADDRESS = 8 };

static struct piece *add_cut(struct model *model, struct cuts *cuts, const struct piece *whole,
                             uint64_t offset, uint64_t size)
{
	struct piece *piece = model_piece(model, whole->kind, whole->name);
	uint64_t alignments = offset | whole->align;

	piece->object = whole->object;
	piece->group = whole->group;
	piece->mergeable = true;
	piece->bytes = whole->bytes + offset;
	piece->size = size;
	piece->align = alignments & -alignments;
	VEC_PUSH(model->region, cuts, (struct cut){ piece, offset });
	return piece;
}

static bool is_terminator(const uint8_t *bytes, uint64_t width)
{
	while (width--)
		if (*bytes++)
			return false;
	return true;
}

struct cuts cut_mergeable(struct model *model, const struct piece *whole,
                          const struct table_section *section)
{
	struct cuts cuts = {};
	uint64_t width = section->entry_size;
	bool strings = section->flags & SHF_STRINGS;

	if (!width || !whole->size || whole->size % width ||
	    (strings && !is_terminator(whole->bytes + whole->size - width, width)))
		return cuts;
	for (uint64_t start = 0, end; start < whole->size; start = end) {
		end = start + width;
		while (strings && !is_terminator(whole->bytes + end - width, width))
			end += width;
		add_cut(model, &cuts, whole, start, end - start)->string = strings && width == 1;
	}
	return cuts;
}

const struct cut *cut_find(const struct cuts *cuts, uint64_t offset)
{
	size_t low = 0, high = cuts->count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (cuts->items[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}
	return &cuts->items[low];
}

static void add_companion(struct model *model, struct piece *piece, const struct piece *companion)
{
	VEC_PUSH(model->region, &piece->relocs,
	         (struct reloc){ .symbol = piece_symbol(model->region, companion, 0),
	                         .role = RELOC_COMPANION });
}

bool cut_frames(struct model *model, const struct piece *whole, struct cuts *cuts)
{
	/* An FDE's distance to its CIE is cleared, so that equal FDEs have equal bytes. */
	uint8_t *bytes = region_copy(model->region, whole->bytes, whole->size);

	for (uint64_t at = 0, size; at + 4 <= whole->size; at += size) {
		size = 4 + (uint64_t)read_32(bytes + at);
		if (size == 4)
			continue;
		if (size < 12 || size > whole->size - at)
			return false;
		uint32_t distance = read_32(bytes + at + FDE_CIE_POINTER);
		struct piece *record = add_cut(model, cuts, whole, at, size);

		record->kind = distance ? PIECE_FDE : PIECE_CIE;
		record->bytes = bytes + at;
		record->align = 4;
		if (!distance)
			continue;
		uint64_t offset = at + FDE_CIE_POINTER - distance;
		const struct cut *cie = cut_find(cuts, offset);
		if (cie->offset != offset || cie->piece->kind != PIECE_CIE)
			return false;
		write_32(bytes + at + FDE_CIE_POINTER, 0);
		add_companion(model, record, cie->piece);
	}
	return true;
}

void cut_attach_unwind(struct model *model, struct piece *record)
{
	bool attached = false;

	record->mergeable = true;
	VEC_EACH (reloc, &record->relocs) {
		const struct piece *code = reloc->symbol->piece;
		bool describes = record->kind == PIECE_FDE ? reloc->offset == FDE_FIRST_ADDRESS
		                                           : reloc->offset % 8 == 0 && reloc->type;

		if (reloc->role == RELOC_COMPANION || !code || code->kind != PIECE_CODE)
			continue;
		if (!reloc->symbol->global)
			reloc->role = RELOC_DESCRIBES;
		if (describes && !attached) {
			/* It covers this copy of the code, even if the name binds to another. */
			reloc->symbol = piece_symbol(model->region, code, reloc->symbol->value);
			reloc->role = RELOC_DESCRIBES;
			add_companion(model, (struct piece *)code, record);
			attached = true;
		}
	}
}
