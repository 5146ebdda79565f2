#include "emit/emit.h"

#include "emit/builder.h"

#include <string.h>

static void add_zone(struct builder *builder, enum zone zone, const char *name, uint64_t flags,
                     bool in_file)
{
	const struct extent *extent = &builder->layout->zones[zone];

	builder->zone_sections[zone] = builder_section(
		builder, (struct table_section){
				 .name = name,
				 .type = in_file ? SHT_PROGBITS : SHT_NOBITS,
				 .flags = SHF_ALLOC | flags,
				 .size = extent->size,
				 .align = extent->align,
				 .bytes = in_file ? arena_alloc(builder->arena, extent->size, 1)
	                                          : nullptr });
}

static void add_local(struct builder *builder, const struct spot *spot, const char *name,
                      uint64_t size, uint8_t type)
{
	builder_add_symbol(builder,
	                   (struct table_symbol){ .name = name,
	                                          .value = spot->offset,
	                                          .size = size,
	                                          .section = builder->zone_sections[spot->zone],
	                                          .info = ELF64_ST_INFO(STB_LOCAL, type) });
}

/* Names are for debuggers and profilers. Local ones may repeat. */
static void add_names(struct builder *builder, uint32_t index)
{
	const struct piece *piece = builder->layout->units.items[index].piece;
	const struct spot *spot = &builder->layout->spots.items[index];

	if (spot->zone == ZONE_TEXT && piece->kind == PIECE_CONSTANT &&
	    builder->machine->marks_data)
		add_local(builder, spot, "$d", 0, STT_NOTYPE);
	VEC_EACH (named, &piece->symbols) {
		const struct symbol *symbol = *named;
		uint8_t type = symbol->type == STT_GNU_IFUNC ? STT_FUNC : symbol->type;

		add_local(builder, &(struct spot){ spot->zone, spot->offset + symbol->value },
		          symbol->name, symbol->size, type);
		if (symbol->value == 0 && type == STT_FUNC)
			builder->start_symbols[index] = builder->tables.symbols.count - 1;
	}
}

static void add_contents(struct builder *builder, uint32_t index)
{
	const struct unit *unit = &builder->layout->units.items[index];
	const struct spot *spot = &builder->layout->spots.items[index];
	uint32_t section = builder->zone_sections[spot->zone];

	if (unit->piece->bytes)
		memcpy((uint8_t *)builder->tables.sections.items[section].bytes + spot->offset,
		       unit->piece->bytes, unit->piece->size);
	builder_relocate(builder, section, spot->offset, unit);
}

static void add_units(struct builder *builder)
{
	const struct layout *layout = builder->layout;
	size_t relocs = 0;

	for (uint32_t i = 0; i < layout->units.count; i++) {
		if (layout->spots.items[i].zone != ZONE_NONE)
			add_names(builder, i);
		relocs += layout->units.items[i].piece->relocs.count;
	}
	VEC_RESERVE(builder->arena,
	            &builder->tables.sections.items[builder->zone_sections[ZONE_TEXT]].relocs,
	            relocs);
	VEC_EACH (index, &layout->text)
		add_contents(builder, *index);
	for (uint32_t i = 0; i < layout->units.count; i++)
		if (layout->spots.items[i].zone > ZONE_TEXT && !layout->units.items[i].cell)
			add_contents(builder, i);
}

/* Gives a name that the edges refer to, or that the final link is told of, its definition. */
static void define(struct builder *builder, const char *name, uint32_t section, uint64_t value,
                   uint8_t type)
{
	struct edge edge = { .kind = TO_LINKER, .to = model_name(builder->graph->model, name) };
	uint32_t index = builder_symbol_for(builder, &edge);
	struct table_symbol *symbol = &builder->tables.symbols.items[index];

	symbol->section = section;
	symbol->value = value;
	symbol->info = ELF64_ST_INFO(STB_GLOBAL, type);
	symbol->other = STV_HIDDEN;
}

/* The runtime's entries are the roots of the first program, and the same in all. */
static void define_entries(struct builder *builder)
{
	const struct graph *graph = builder->graph;

	for (uint32_t node = 0; graph->nodes.items[node].parent == NO_NODE; node++) {
		const struct piece *piece = graph->nodes.items[node].piece;
		const struct spot *spot =
			&builder->layout->spots.items[builder->layout->sharing->unit_of[node]];

		if (!piece->object || !piece->object->in_runtime)
			break;
		VEC_EACH (symbol, &piece->symbols)
			if ((*symbol)->global)
				define(builder, (*symbol)->name, builder->zone_sections[ZONE_TEXT],
				       spot->offset + (*symbol)->value, STT_FUNC);
	}
}

static void define_landmarks(struct builder *builder, const struct manifest *manifest)
{
	const struct layout *layout = builder->layout;
	const uint32_t *zones = builder->zone_sections;
	size_t size;
	const char *text = manifest_encode(builder->arena, manifest, &size);
	uint32_t section =
		builder_section(builder, (struct table_section){ .name = MANIFEST_SECTION,
	                                                         .type = SHT_PROGBITS,
	                                                         .flags = SHF_ALLOC,
	                                                         .align = 1 });

	define(builder, "crunch_manifest", section, builder_append(builder, section, text, size),
	       STT_OBJECT);
	define(builder, "crunch_index", zones[ZONE_TEXT], layout->spots.items[layout->index].offset,
	       STT_OBJECT);
	define(builder, "crunch_vtables", zones[ZONE_TEXT], 0, STT_NOTYPE);
	define(builder, "crunch_vtables_end", zones[ZONE_TEXT], layout->vtables_end, STT_NOTYPE);
	define(builder, "crunch_overlay", zones[ZONE_OVERLAY], 0, STT_NOTYPE);
	define(builder, "crunch_data", zones[zones[ZONE_DATA] ? ZONE_DATA : ZONE_OVERLAY], 0,
	       STT_NOTYPE);
	define_entries(builder);
}

/* The linker learns from these which instructions it may use in veneers. */
static void add_attributes(struct builder *builder)
{
	const struct table_section *attributes = builder->graph->runtime->entry->attributes;

	if (attributes)
		builder_section(builder, *attributes);
	builder_section(builder, (struct table_section){ .name = ".note.GNU-stack",
	                                                 .type = SHT_PROGBITS,
	                                                 .align = 1 });
}

struct emitted *emit_run(struct diag *diag, const struct layout *layout,
                         const struct manifest *manifest, const char *path)
{
	const struct graph *graph = layout->sharing->graph;
	const struct machine *machine = graph->target->machine;
	struct arena *arena = graph->model->arena;
	struct emitted *emitted = ARENA_NEW(arena, struct emitted);
	struct builder builder = {
		.arena = arena,
		.layout = layout,
		.graph = graph,
		.machine = machine,
		.tables = { .machine = machine->number,
		            .word = machine->word,
		            .flags = graph->runtime->entry->flags },
		.start_symbols = ARENA_ARRAY(arena, uint32_t, layout->units.count),
	};

	builder_section(&builder, (struct table_section){ .name = "" });
	builder_add_symbol(&builder, (struct table_symbol){ .name = "" });
	builder_add_symbol(&builder, (struct table_symbol){ .name = "crunch",
	                                                    .section = TABLE_ABSOLUTE,
	                                                    .info = STT_FILE });
	emitted->path = path;
	for (size_t i = 0; i < layout->units.count; i++) {
		emitted->has_data |= layout->spots.items[i].zone == ZONE_DATA;
		emitted->has_tls |= layout->spots.items[i].zone == ZONE_TLS;
	}
	add_zone(&builder, ZONE_TEXT, ".text", SHF_EXECINSTR, true);
	if (emitted->has_data)
		add_zone(&builder, ZONE_DATA, ".data", SHF_WRITE, true);
	if (emitted->has_tls)
		add_zone(&builder, ZONE_TLS, graph->target->dynamic ? ".tdata" : ".tbss",
		         SHF_WRITE | SHF_TLS, graph->target->dynamic);
	add_zone(&builder, ZONE_OVERLAY, ".bss", SHF_WRITE, false);

	add_units(&builder);
	emit_debug(&builder);
	emitted->has_frames = emit_frames(&builder);
	emitted->has_exidx = emit_exidx(&builder);
	if (graph->target->dynamic) /* otherwise the linker script does */
		define(&builder, "crunch_frames", builder.zone_sections[ZONE_TEXT], 0, STT_NOTYPE);
	define_landmarks(&builder, manifest);
	add_attributes(&builder);
	return tables_write(arena, diag, &builder.tables, machine->rela, path) ? emitted : nullptr;
}
