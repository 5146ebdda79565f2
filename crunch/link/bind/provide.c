/* The names that GNU ld and its default script define, as far as they do not bound a section. */
#include "link/bind/scope.h"

#include <string.h>

/* Names that mean the same in every program. The second is ours, where it differs. */
static const char *const fixed[][2] = {
	{ "_GLOBAL_OFFSET_TABLE_" },
	{ "_TLS_MODULE_BASE_" },
	{ "__ehdr_start" },
	{ "__executable_start" },
	{ "__GNU_EH_FRAME_HDR" },
	{ "__exidx_start" },
	{ "__exidx_end" },
	{ "__global_pointer$", "crunch_overlay" },
	{ "etext", "_etext" },
	{ "_etext" },
	{ "__etext", "_etext" },
	{ "__start___libc_IO_vtables", "crunch_vtables" },
	{ "__stop___libc_IO_vtables", "crunch_vtables_end" },
	{ RUNTIME_PREFIX "crunch_text", "__executable_start" },
	{ RUNTIME_PREFIX "crunch_text_end", "_etext" },
	{ RUNTIME_PREFIX "crunch_index", "crunch_index" },
	{ RUNTIME_PREFIX "crunch_manifest", "crunch_manifest" },
	{ RUNTIME_PREFIX "crunch_overlay", "crunch_overlay" },
};

static const struct {
	const char *name;
	enum piece_place place;
} markers[] = {
	{ "edata", PLACE_EDATA },       { "_edata", PLACE_EDATA },
	{ "__bss_start", PLACE_EDATA }, { "__bss_start__", PLACE_EDATA },
	{ "end", PLACE_END },           { "_end", PLACE_END },
	{ "__end__", PLACE_END },       { "__bss_end__", PLACE_END },
	{ "_bss_end__", PLACE_END },
};

const struct symbol *scope_linker_symbol(struct scope *scope, const char *name)
{
	void **slot = map_slot(scope->region, &scope->provided, name, strlen(name));

	if (!*slot) {
		struct symbol *symbol = *slot = REGION_NEW(scope->region, struct symbol);

		*symbol = (struct symbol){ .name = name,
			                   .global = model_name(scope->model, name),
			                   .type = strcmp(name, "_TLS_MODULE_BASE_") == 0
			                                   ? STT_TLS
			                                   : STT_NOTYPE,
			                   .home = HOME_SHARED };
	}
	return *slot;
}

static const struct symbol *marker(struct scope *scope, enum piece_place place)
{
	void **slot = map_slot(scope->region, &scope->provided, &place, sizeof(place));

	if (!*slot) {
		struct piece *piece = model_piece(scope->model, PIECE_DATA,
		                                  place == PLACE_END ? "_end" : "_edata");

		piece->place = place;
		*slot = piece_symbol(scope->region, piece, 0);
	}
	return *slot;
}

static void provide_ifunc_list(struct scope *scope, const char *start, const char *end)
{
	if (!scope_lacks(scope, start))
		return;
	const struct symbol *list = scope_find(scope, RUNTIME_PREFIX "crunch_ifunc_reloc");
	scope_provide(scope, start, list);
	scope_provide(scope, end,
	              piece_symbol(scope->region, list->piece, list->value + list->size));
}

/* crt1.o marks the start of data by being linked first. */
static void replace_data_start(struct scope *scope, const char *name)
{
	const struct symbol *data_start = scope_linker_symbol(scope, "crunch_data");
	const struct symbol *entry = scope_find(scope, "_start");
	struct global *global = scope_global(scope, model_name(scope->model, name));

	if (global->symbol && entry && global->symbol->object == entry->object)
		global->symbol = data_start;
}

void scope_provide_linker_names(struct scope *scope)
{
	for (size_t i = 0; i < COUNT_OF(fixed); i++)
		scope_provide(scope, fixed[i][0],
		              scope_linker_symbol(scope, fixed[i][1] ? fixed[i][1] : fixed[i][0]));
	for (size_t i = 0; i < COUNT_OF(markers); i++)
		scope_provide(scope, markers[i].name, marker(scope, markers[i].place));
	provide_ifunc_list(scope, "__rela_iplt_start", "__rela_iplt_end");
	provide_ifunc_list(scope, "__rel_iplt_start", "__rel_iplt_end");
	replace_data_start(scope, "__data_start");
	replace_data_start(scope, "data_start");
}
