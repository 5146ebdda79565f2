#include "link/input/padding.h"

#include "link/input/model.h"

#include <string.h>

struct gap {
	uint64_t end, removed; /* bytes removed in all, up to this old offset */
};
VEC_NAMED(gaps, struct gap);

static uint64_t moved(const struct gaps *gaps, uint64_t offset)
{
	size_t low = 0;

	for (size_t high = gaps->count; low < high;) {
		size_t middle = (low + high) / 2;

		if (gaps->items[middle].end <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return offset - (low ? gaps->items[low - 1].removed : 0);
}

static void trim_section(struct region *region, const struct machine *machine,
                         struct table_section *section, struct gaps *gaps)
{
	uint8_t *bytes = nullptr;
	uint64_t from = 0, to = 0;

	VEC_EACH (reloc, &section->relocs) {
		uint64_t padding = reloc->addend, align = 2;

		if (reloc->type != machine->alignment || reloc->offset < from || padding % 2 ||
		    reloc->offset % 2 || padding > section->size - reloc->offset)
			continue;
		while (align <= padding)
			align *= 2;
		uint64_t start = to + reloc->offset - from, end = align_up(start, align);
		if (end - start > padding)
			continue;
		bytes = bytes ? bytes : region_alloc(region, section->size + 4, 1);
		memcpy(bytes + to, section->bytes + from, start - to);
		for (to = start; to < end; to += end - to < 4 ? 2 : 4)
			write_32(bytes + to, end - to < 4 ? machine->short_nop : machine->nop);
		from = reloc->offset + padding;
		VEC_PUSH(region, gaps, (struct gap){ from, from - to });
	}
	if (!bytes)
		return;
	memcpy(bytes + to, section->bytes + from, section->size - from);
	section->bytes = bytes;
	section->size -= from - to;
	VEC_EACH (reloc, &section->relocs)
		reloc->offset = moved(gaps, reloc->offset);
}

void padding_trim(struct region *region, const struct machine *machine, struct tables *tables)
{
	struct gaps *gaps = REGION_ARRAY(region, struct gaps, tables->sections.count);

	for (size_t i = 0; i < tables->sections.count; i++)
		trim_section(region, machine, &tables->sections.items[i], &gaps[i]);
	VEC_EACH (symbol, &tables->symbols) {
		if (symbol->section >= tables->sections.count)
			continue;
		uint64_t end = moved(&gaps[symbol->section], symbol->value + symbol->size);
		symbol->value = moved(&gaps[symbol->section], symbol->value);
		symbol->size = end - symbol->value;
	}
}
