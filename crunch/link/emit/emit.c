#include "link/emit/emit.h"

#include "link/emit/emitter.h"
#include "runtime/abi.h"

#include <string.h>

static void add_zone(struct emitter *emitter, enum zone zone, const char *name, uint64_t flags,
                     bool in_file)
{
	const struct extent *extent = &emitter->layout->zones[zone];

	emitter->zone_sections[zone] = emitter_section(
		emitter, (struct table_section){
				 .name = name,
				 .type = in_file ? SHT_PROGBITS : SHT_NOBITS,
				 .flags = SHF_ALLOC | flags,
				 .size = extent->size,
				 .align = extent->align,
				 .bytes = in_file ? region_alloc(emitter->region, extent->size, 1)
	                                          : nullptr });
}

static void add_local(struct emitter *emitter, const struct spot *spot, const char *name,
                      uint64_t size, uint8_t type)
{
	emitter_add_symbol(emitter,
	                   (struct table_symbol){ .name = name,
	                                          .value = spot->offset,
	                                          .size = size,
	                                          .section = emitter->zone_sections[spot->zone],
	                                          .info = ELF64_ST_INFO(STB_LOCAL, type) });
}

/* Names are for debuggers and profilers. Local ones may repeat. */
static void add_names(struct emitter *emitter, uint32_t index)
{
	const struct piece *piece = emitter->layout->units.items[index].piece;
	const struct spot *spot = &emitter->layout->spots.items[index];

	if (spot->zone == ZONE_TEXT && piece->kind == PIECE_CONSTANT &&
	    emitter->machine->marks_data)
		add_local(emitter, spot, "$d", 0, STT_NOTYPE);
	VEC_EACH (named, &piece->symbols) {
		const struct symbol *symbol = *named;
		uint8_t type = symbol->type == STT_GNU_IFUNC ? STT_FUNC : symbol->type;

		add_local(emitter, &(struct spot){ spot->zone, spot->offset + symbol->value },
		          symbol->name, symbol->size, type);
		if (symbol->value == 0 && type == STT_FUNC)
			emitter->start_symbols[index] = emitter->tables.symbols.count - 1;
	}
}

static void add_contents(struct emitter *emitter, uint32_t index)
{
	const struct unit *unit = &emitter->layout->units.items[index];
	const struct spot *spot = &emitter->layout->spots.items[index];
	uint32_t section = emitter->zone_sections[spot->zone];

	if (unit->piece->bytes)
		memcpy((uint8_t *)emitter->tables.sections.items[section].bytes + spot->offset,
		       unit->piece->bytes, unit->piece->size);
	emitter_relocate(emitter, section, spot->offset, unit);
}

static void add_units(struct emitter *emitter)
{
	const struct layout *layout = emitter->layout;
	size_t relocs = 0;

	for (uint32_t i = 0; i < layout->units.count; i++) {
		if (layout->spots.items[i].zone != ZONE_NONE)
			add_names(emitter, i);
		relocs += layout->units.items[i].piece->relocs.count;
	}
	VEC_RESERVE(emitter->region,
	            &emitter->tables.sections.items[emitter->zone_sections[ZONE_TEXT]].relocs,
	            relocs);
	VEC_EACH (index, &layout->text)
		add_contents(emitter, *index);
	for (uint32_t i = 0; i < layout->units.count; i++)
		if (zone_is_writable(layout->spots.items[i].zone) && !layout->units.items[i].cell)
			add_contents(emitter, i);
}

/* Gives a name that the edges refer to, or that the final link is told of, its definition. */
static void define(struct emitter *emitter, const char *name, uint32_t section, uint64_t value,
                   uint8_t type)
{
	uint32_t index = emitter_global(emitter, name, STT_NOTYPE);
	struct table_symbol *symbol = &emitter->tables.symbols.items[index];

	symbol->section = section;
	symbol->value = value;
	symbol->info = ELF64_ST_INFO(STB_GLOBAL, type);
	symbol->other = STV_HIDDEN;
}

/* The runtime's entries are the roots of the first program, and the same in all. */
static void define_entries(struct emitter *emitter)
{
	const struct graph *graph = emitter->graph;

	for (uint32_t node = 0; graph->nodes.items[node].parent == NO_NODE; node++) {
		const struct piece *piece = graph->nodes.items[node].piece;
		const struct spot *spot =
			&emitter->layout->spots.items[emitter->layout->sharing->unit_of[node]];

		if (!piece->object || !piece->object->in_runtime)
			break;
		VEC_EACH (symbol, &piece->symbols)
			if ((*symbol)->global)
				define(emitter, (*symbol)->name, emitter->zone_sections[ZONE_TEXT],
				       spot->offset + (*symbol)->value, STT_FUNC);
	}
}

static void define_landmarks(struct emitter *emitter, const char *manifest, size_t size)
{
	const struct layout *layout = emitter->layout;
	const uint32_t *zones = emitter->zone_sections;
	uint32_t section =
		emitter_section(emitter, (struct table_section){ .name = MANIFEST_SECTION,
	                                                         .type = SHT_PROGBITS,
	                                                         .flags = SHF_ALLOC,
	                                                         .align = 1 });

	define(emitter, "crunch_manifest", section,
	       emitter_append(emitter, section, manifest, size), STT_OBJECT);
	define(emitter, "crunch_index", zones[ZONE_TEXT], layout->spots.items[layout->index].offset,
	       STT_OBJECT);
	define(emitter, "crunch_vtables", zones[ZONE_TEXT], 0, STT_NOTYPE);
	define(emitter, "crunch_vtables_end", zones[ZONE_TEXT], layout->vtables_end, STT_NOTYPE);
	define(emitter, "crunch_overlay", zones[ZONE_OVERLAY], 0, STT_NOTYPE);
	define(emitter, "crunch_data", zones[zones[ZONE_DATA] ? ZONE_DATA : ZONE_OVERLAY], 0,
	       STT_NOTYPE);
	define_entries(emitter);
}

/* The linker learns from these which instructions it may use in veneers. */
static void add_attributes(struct emitter *emitter)
{
	const struct table_section *attributes = emitter->graph->runtime->entry->attributes;

	if (attributes)
		emitter_section(emitter, *attributes);
	emitter_section(emitter, (struct table_section){ .name = ".note.GNU-stack",
	                                                 .type = SHT_PROGBITS,
	                                                 .align = 1 });
}

struct emitted *emit_run(struct region *region, struct diag *diag, const struct layout *layout,
                         const char *manifest, size_t manifest_size, const char *path)
{
	const struct graph *graph = layout->sharing->graph;
	const struct machine *machine = graph->target->machine;
	struct emitted *emitted = REGION_NEW(region, struct emitted);
	struct emitter emitter = {
		.region = region,
		.layout = layout,
		.graph = graph,
		.machine = machine,
		.tables = { .machine = machine->number,
		            .word = machine->word,
		            .flags = graph->runtime->entry->flags },
		.start_symbols = REGION_ARRAY(region, uint32_t, layout->units.count),
	};

	emitter_section(&emitter, (struct table_section){ .name = "" });
	emitter_add_symbol(&emitter, (struct table_symbol){ .name = "" });
	emitter_add_symbol(&emitter, (struct table_symbol){ .name = "crunch",
	                                                    .section = TABLE_ABSOLUTE,
	                                                    .info = STT_FILE });
	emitted->path = path;
	for (size_t i = 0; i < layout->units.count; i++) {
		emitted->has_data |= layout->spots.items[i].zone == ZONE_DATA;
		emitted->has_tls |= layout->spots.items[i].zone == ZONE_TLS;
	}
	add_zone(&emitter, ZONE_TEXT, ".text", SHF_EXECINSTR, true);
	if (emitted->has_data)
		add_zone(&emitter, ZONE_DATA, ".data", SHF_WRITE, true);
	if (emitted->has_tls)
		add_zone(&emitter, ZONE_TLS, graph->target->dynamic ? ".tdata" : ".tbss",
		         SHF_WRITE | SHF_TLS, graph->target->dynamic);
	add_zone(&emitter, ZONE_OVERLAY, ".bss", SHF_WRITE, false);

	add_units(&emitter);
	emit_debug(&emitter);
	emitted->has_frames = emit_frames(&emitter);
	emitted->has_exidx = emit_exidx(&emitter);
	if (graph->target->dynamic) /* otherwise the linker script does */
		define(&emitter, "crunch_frames", emitter.zone_sections[ZONE_TEXT], 0, STT_NOTYPE);
	define_landmarks(&emitter, manifest, manifest_size);
	add_attributes(&emitter);
	return tables_write(region, diag, &emitter.tables, machine->rela, path) ? emitted : nullptr;
}
