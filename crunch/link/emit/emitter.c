#include "link/emit/emitter.h"

#include <string.h>

uint32_t emitter_section(struct emitter *emitter, struct table_section pattern)
{
	uint32_t index =
		map_number(emitter->region, &emitter->sections, pattern.name, strlen(pattern.name));

	if (index == emitter->tables.sections.count) {
		VEC_PUSH(emitter->region, &emitter->tables.sections, pattern);
		VEC_PUSH(emitter->region, &emitter->contents, (struct contents){});
	}
	return index;
}

uint64_t emitter_append(struct emitter *emitter, uint32_t section, const void *bytes, size_t size)
{
	struct contents *contents = &emitter->contents.items[section];
	struct table_section *header = &emitter->tables.sections.items[section];

	VEC_RESERVE(emitter->region, contents, size);
	memcpy(contents->items + contents->count, bytes, size);
	contents->count += size;
	header->bytes = contents->items;
	header->size = contents->count;
	return contents->count - size;
}

static void **slot_at(struct emitter *emitter, uint32_t section, uint64_t value, uint8_t type)
{
	const uint64_t key[] = { (uint64_t)section << 8 | type, value };

	return map_slot(emitter->region, &emitter->symbols, key, sizeof(key));
}

uint32_t emitter_add_symbol(struct emitter *emitter, struct table_symbol symbol)
{
	VEC_PUSH(emitter->region, &emitter->tables.symbols, symbol);
	return emitter->tables.symbols.count - 1;
}

static uint32_t remember(struct emitter *emitter, void **slot, struct table_symbol symbol)
{
	if (!*slot) {
		uint32_t index = emitter_add_symbol(emitter, symbol);

		*slot = region_copy(emitter->region, &index, sizeof(index));
	}
	return *(uint32_t *)*slot;
}

uint32_t emitter_symbol_at(struct emitter *emitter, uint32_t section, uint64_t value, uint8_t type)
{
	/* The linker leaves names that start with .L out of the output. */
	return remember(emitter, slot_at(emitter, section, value, type),
	                (struct table_symbol){ .name = type == STT_SECTION ? "" : ".L",
	                                       .value = value,
	                                       .section = section,
	                                       .info = ELF64_ST_INFO(STB_LOCAL, type) });
}

static uint32_t undefined(struct emitter *emitter, const char *name, int binding, uint8_t type)
{
	const char *key = region_printf(emitter->region, "undefined symbol %s", name);

	return remember(
		emitter, map_slot(emitter->region, &emitter->symbols, key, strlen(key)),
		(struct table_symbol){ .name = name, .info = ELF64_ST_INFO(binding, type) });
}

uint32_t emitter_global(struct emitter *emitter, const char *name, uint8_t type)
{
	return undefined(emitter, name, STB_GLOBAL, type);
}

uint32_t emitter_symbol_for(struct emitter *emitter, const struct edge *edge)
{
	switch (edge->kind) {
	case TO_NULL:
		return undefined(emitter, edge->type == STT_TLS ? "crunch_null_tls" : "crunch_null",
		                 STB_WEAK, edge->type);
	case TO_NUMBER:
		return emitter_symbol_at(emitter, TABLE_ABSOLUTE, edge->offset, STT_NOTYPE);
	case TO_LINKER:
		return emitter_global(emitter, emitter->graph->names.items[edge->to], edge->type);
	default:
		break;
	}
	const struct spot *spot = &emitter->layout->spots.items[edge->to];
	uint32_t *start = &emitter->start_symbols[edge->to];
	if (edge->offset == 0 && *start &&
	    ELF64_ST_TYPE(emitter->tables.symbols.items[*start].info) == edge->type)
		return *start;
	uint32_t symbol = emitter_symbol_at(emitter, emitter->zone_sections[spot->zone],
	                                    spot->offset + edge->offset, edge->type);
	if (edge->offset == 0)
		*start = symbol;
	return symbol;
}

void emitter_add_reloc(struct emitter *emitter, uint32_t section, struct table_reloc reloc)
{
	VEC_PUSH(emitter->region, &emitter->tables.sections.items[section].relocs, reloc);
}

void emitter_relocate(struct emitter *emitter, uint32_t section, uint64_t offset,
                      const struct unit *unit)
{
	for (size_t i = 0; i < unit->piece->relocs.count; i++) {
		const struct reloc *reloc = &unit->piece->relocs.items[i];

		if (reloc->type != 0)
			emitter_add_reloc(emitter, section,
			                  (struct table_reloc){
						  offset + reloc->offset, reloc->addend,
						  reloc->type,
						  emitter_symbol_for(emitter, &unit->edges[i]) });
	}
}
