#include "emit/builder.h"

#include <string.h>

uint32_t builder_section(struct builder *builder, struct table_section pattern)
{
	uint32_t index =
		map_number(builder->arena, &builder->sections, pattern.name, strlen(pattern.name));

	if (index == builder->tables.sections.count) {
		VEC_PUSH(builder->arena, &builder->tables.sections, pattern);
		VEC_PUSH(builder->arena, &builder->contents, (struct contents){});
	}
	return index;
}

uint64_t builder_append(struct builder *builder, uint32_t section, const void *bytes, size_t size)
{
	struct contents *contents = &builder->contents.items[section];
	struct table_section *header = &builder->tables.sections.items[section];

	VEC_RESERVE(builder->arena, contents, size);
	memcpy(contents->items + contents->count, bytes, size);
	contents->count += size;
	header->bytes = contents->items;
	header->size = contents->count;
	return contents->count - size;
}

static void **slot_at(struct builder *builder, uint32_t section, uint64_t value, uint8_t type)
{
	const uint64_t key[] = { (uint64_t)section << 8 | type, value };

	return map_slot(builder->arena, &builder->symbols, key, sizeof(key));
}

uint32_t builder_add_symbol(struct builder *builder, struct table_symbol symbol)
{
	VEC_PUSH(builder->arena, &builder->tables.symbols, symbol);
	return builder->tables.symbols.count - 1;
}

static uint32_t remember(struct builder *builder, void **slot, struct table_symbol symbol)
{
	if (!*slot) {
		uint32_t index = builder_add_symbol(builder, symbol);

		*slot = arena_copy(builder->arena, &index, sizeof(index));
	}
	return *(uint32_t *)*slot;
}

uint32_t builder_symbol_at(struct builder *builder, uint32_t section, uint64_t value, uint8_t type)
{
	/* The linker leaves names that start with .L out of the output. */
	return remember(builder, slot_at(builder, section, value, type),
	                (struct table_symbol){ .name = type == STT_SECTION ? "" : ".L",
	                                       .value = value,
	                                       .section = section,
	                                       .info = ELF64_ST_INFO(STB_LOCAL, type) });
}

static uint32_t undefined(struct builder *builder, const char *name, int binding, uint8_t type)
{
	const char *key = arena_printf(builder->arena, "undefined symbol %s", name);

	return remember(
		builder, map_slot(builder->arena, &builder->symbols, key, strlen(key)),
		(struct table_symbol){ .name = name, .info = ELF64_ST_INFO(binding, type) });
}

uint32_t builder_symbol_for(struct builder *builder, const struct edge *edge)
{
	switch (edge->kind) {
	case TO_NULL:
		return undefined(builder, edge->type == STT_TLS ? "crunch_null_tls" : "crunch_null",
		                 STB_WEAK, edge->type);
	case TO_NUMBER:
		return builder_symbol_at(builder, TABLE_ABSOLUTE, edge->offset, STT_NOTYPE);
	case TO_LINKER:
		return undefined(builder, builder->graph->model->names.items[edge->to], STB_GLOBAL,
		                 edge->type);
	default:
		break;
	}
	const struct spot *spot = &builder->layout->spots.items[edge->to];
	uint32_t *start = &builder->start_symbols[edge->to];
	if (edge->offset == 0 && *start &&
	    ELF64_ST_TYPE(builder->tables.symbols.items[*start].info) == edge->type)
		return *start;
	uint32_t symbol = builder_symbol_at(builder, builder->zone_sections[spot->zone],
	                                    spot->offset + edge->offset, edge->type);
	if (edge->offset == 0)
		*start = symbol;
	return symbol;
}

void builder_add_reloc(struct builder *builder, uint32_t section, struct table_reloc reloc)
{
	VEC_PUSH(builder->arena, &builder->tables.sections.items[section].relocs, reloc);
}

void builder_relocate(struct builder *builder, uint32_t section, uint64_t offset,
                      const struct unit *unit)
{
	for (size_t i = 0; i < unit->piece->relocs.count; i++) {
		const struct reloc *reloc = &unit->piece->relocs.items[i];

		if (reloc->type != 0)
			builder_add_reloc(builder, section,
			                  (struct table_reloc){
						  offset + reloc->offset, reloc->addend,
						  reloc->type,
						  builder_symbol_for(builder, &unit->edges[i]) });
	}
}
