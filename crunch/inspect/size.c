#include "inspect/size.h"

#include "base/file.h"
#include "elf/executable.h"
#include "runtime/abi.h"

#include <string.h>

enum { FORMAT_VERSION = 1 };

enum column { TEXT, RODATA, DATA, COLUMNS };

struct account {
	uint64_t exclusive, shared, alone, bss, names;
	uint64_t columns[COLUMNS]; /* of exclusive plus shared */
};

const char *size_path(struct region *region, const char *work)
{
	return path_join(region, work, "size.json");
}

json_int_t size_number(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static bool is_in_file(const struct layout *layout, uint32_t index)
{
	const struct unit *unit = &layout->units.items[index];

	return piece_is_unwind(unit->piece) ? share_is_unwound(layout->sharing, unit) : !unit->cell;
}

static enum column column_of(const struct unit *unit)
{
	if (piece_is_writable(unit->piece) || text_after(unit->piece->name, "crunch_initializers"))
		return DATA;
	return unit->piece->kind == PIECE_CODE ? TEXT : RODATA;
}

/* A shared unit is divided evenly, and the first users get the odd bytes. */
static void divide_units(const struct layout *layout, struct account *accounts)
{
	for (uint32_t i = 0; i < layout->units.count; i++) {
		const struct unit *unit = &layout->units.items[i];
		uint64_t size = unit->piece->size, users = unit->users.count;

		for (uint64_t user = 0; is_in_file(layout, i) && user < users; user++) {
			struct account *account = &accounts[unit->users.items[user]];
			uint64_t part = size / users + (user < size % users);

			*(users == 1 ? &account->exclusive : &account->shared) += part;
			account->columns[column_of(unit)] += part;
		}
	}
}

static void add_alone(const struct graph *graph, const struct reached *program,
                      struct account *account)
{
	for (uint32_t node = program->first; node < program->end; node++) {
		const struct piece *piece = graph->nodes.items[node].piece;

		if (piece->object && piece->object->in_runtime)
			continue;
		if (piece_is_writable(piece) && !piece->bytes)
			account->bss += piece->size;
		else
			account->alone += align_up(piece->size, piece->align);
	}
}

static json_t *describe_programs(struct region *region, const struct layout *layout,
                                 const struct config *config, json_int_t *total)
{
	const struct graph *graph = layout->sharing->graph;
	struct account *accounts = REGION_ARRAY(region, struct account, graph->programs.count);
	json_t *programs = json_array();

	divide_units(layout, accounts);
	VEC_EACH (name, &config->names)
		accounts[name->program].names += sizeof(struct crunch_slot) + strlen(name->folder) +
		                                 strlen(name->name) + strlen("N/") + 1;
	for (size_t i = 0; i < graph->programs.count; i++) {
		struct account *account = &accounts[i];

		add_alone(graph, &graph->programs.items[i], account);
		*total += account->exclusive + account->shared;
		json_array_append_new(
			programs,
			json_pack("{so sI sI sI sI sI sI sI sI}", "name",
		                  value_of_text(config->programs.items[i].name), "exclusive",
		                  (json_int_t)account->exclusive, "shared",
		                  (json_int_t)account->shared, "saving",
		                  (json_int_t)account->exclusive + (json_int_t)account->names,
		                  "alone", (json_int_t)account->alone, "text",
		                  (json_int_t)account->columns[TEXT], "rodata",
		                  (json_int_t)account->columns[RODATA], "data",
		                  (json_int_t)account->columns[DATA], "bss",
		                  (json_int_t)account->bss));
	}
	return programs;
}

/* The bytes of the file that belong to no program. */
static json_t *describe_overhead(const struct executable *executable, uint64_t word,
                                 json_int_t in_programs)
{
	json_int_t manifest = 0, tables = 0;
	json_int_t headers =
		(word == 8 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr)) +
		executable->segments.count * (word == 8 ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)) +
		(executable->sections.count + 1) *
			(word == 8 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));

	VEC_EACH (section, &executable->sections) {
		if (section->type == SHT_NOBITS ||
		    TEXT_IS(section->name, ".text", ".data", ".tdata", ".eh_frame", ".ARM.exidx"))
			continue;
		*(strcmp(section->name, MANIFEST_SECTION) == 0 ? &manifest
		  : section->address                           ? &tables
		                                               : &headers) += section->size;
	}
	return json_pack("{sI sI sI sI}", "headers", headers, "manifest", manifest, "linker",
	                 tables, "padding",
	                 (json_int_t)executable->size - in_programs - headers - manifest - tables);
}

bool size_write(struct region *region, struct diag *diag, const struct layout *layout,
                const struct config *config, const char *binary, const char *path)
{
	const struct graph *graph = layout->sharing->graph;
	const char *problem;
	const struct executable *executable = executable_open(region, binary, &problem);
	json_int_t in_programs = 0;
	struct output output;

	if (!executable)
		return diag_error(diag, IN_FILE(binary), "%s", problem);
	json_t *programs = describe_programs(region, layout, config, &in_programs);
	json_t *report = json_pack(
		"{ss si so so sI sI so so so}", "format", "crunchgen size", "version",
		FORMAT_VERSION, "config", value_of_text(config->path), "folder",
		value_of_text(path_absolute(region, ".")), "file", (json_int_t)executable->size,
		"mapped_bss", (json_int_t)layout->zones[ZONE_OVERLAY].size, "programs", programs,
		"overhead",
		describe_overhead(executable, graph->target->machine->word, in_programs),
		"duplicates", size_duplicates(region, layout));
	value_own(region, report);
	if (!output_open(region, diag, &output, path, 0666))
		return false;
	json_dumpf(report, output.stream, JSON_COMPACT);
	return output_commit(diag, &output);
}

json_t *size_read(struct region *region, struct diag *diag, const char *path)
{
	json_error_t error;
	json_t *report = json_load_file(path, 0, &error);

	if (!report) {
		diag_error(diag, (struct place){ path, error.line > 0 ? error.line : 0 }, "%s",
		           error.text);
		return nullptr;
	}
	value_own(region, report);
	if (!value_is(report, "format", "crunchgen size") ||
	    !json_is_array(json_object_get(report, "programs")))
		diag_error(diag, IN_FILE(path), "this is not a report of 'crunchgen size --json'");
	else if (size_number(report, "version") > FORMAT_VERSION)
		diag_error(diag, IN_FILE(path), "this report is from a newer crunchgen");
	else
		return report;
	return nullptr;
}
