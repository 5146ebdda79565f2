/* The object being made. Private to this stage. */
#pragma once

#include "layout/layout.h"

VEC_NAMED(contents, uint8_t);

struct builder {
	struct arena *arena;
	const struct layout *layout;
	const struct graph *graph;
	const struct machine *machine;
	struct tables tables;
	VEC(struct contents) contents; /* by section, for those that grow by builder_append */
	uint32_t zone_sections[ZONE_COUNT];
	struct map sections, symbols;
	uint32_t *start_symbols; /* by unit: the symbol last used for its first byte */
};

/* The section with the pattern's name, added if it is new. */
uint32_t builder_section(struct builder *builder, struct table_section pattern);
/* Appends bytes to a section, and returns their offset. */
uint64_t builder_append(struct builder *builder, uint32_t section, const void *bytes, size_t size);
uint32_t builder_add_symbol(struct builder *builder, struct table_symbol symbol);
/* A local symbol of the given type at that place; it has no name unless one was added before. */
uint32_t builder_symbol_at(struct builder *builder, uint32_t section, uint64_t value, uint8_t type);
uint32_t builder_symbol_for(struct builder *builder, const struct edge *edge);
void builder_add_reloc(struct builder *builder, uint32_t section, struct table_reloc reloc);
/* Adds the relocations of a unit that lies at offset in the section. */
void builder_relocate(struct builder *builder, uint32_t section, uint64_t offset,
                      const struct unit *unit);

/* unwind.c: each returns whether it made its section. */
bool emit_frames(struct builder *builder);
bool emit_exidx(struct builder *builder);
/* debug.c */
void emit_debug(struct builder *builder);
