/* The object being made. Private to this stage. */
#pragma once

#include "link/layout/layout.h"

VEC_NAMED(contents, uint8_t);

struct emitter {
	struct region *region;
	const struct layout *layout;
	const struct graph *graph;
	const struct machine *machine;
	struct tables tables;
	VEC(struct contents) contents; /* by section, for those that grow by emitter_append */
	uint32_t zone_sections[ZONE_COUNT];
	struct map sections, symbols;
	uint32_t *start_symbols; /* by unit: the symbol last used for its first byte */
};

/* The section with the pattern's name, added if it is new. */
uint32_t emitter_section(struct emitter *emitter, struct table_section pattern);
/* Appends bytes to a section, and returns their offset. */
uint64_t emitter_append(struct emitter *emitter, uint32_t section, const void *bytes, size_t size);
uint32_t emitter_add_symbol(struct emitter *emitter, struct table_symbol symbol);
/* A local symbol of the given type at that place; it has no name unless one was added before. */
uint32_t emitter_symbol_at(struct emitter *emitter, uint32_t section, uint64_t value, uint8_t type);
/* The global symbol of that name, which is undefined until the caller fills it in. */
uint32_t emitter_global(struct emitter *emitter, const char *name, uint8_t type);
uint32_t emitter_symbol_for(struct emitter *emitter, const struct edge *edge);
void emitter_add_reloc(struct emitter *emitter, uint32_t section, struct table_reloc reloc);
/* Adds the relocations of a unit that lies at offset in the section. */
void emitter_relocate(struct emitter *emitter, uint32_t section, uint64_t offset,
                      const struct unit *unit);

/* unwind.c: each returns whether it made its section. */
bool emit_frames(struct emitter *emitter);
bool emit_exidx(struct emitter *emitter);
/* debug.c */
void emit_debug(struct emitter *emitter);
