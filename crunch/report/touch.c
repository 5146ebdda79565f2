/*
 * Stepping shows which instructions run. Their relocations then show which constants and variables
 * they use. It is slow, but only the start of a run matters to what an exec costs.
 */
#include "report/touch.h"

#include "base/file.h"
#include "elf/segments.h"

#include <string.h>

enum {
	STEPS_PER_RUN = 80000,
	STEPS_IN_OLD_CODE = 20000, /* in a row: the run has settled into a loop */
	STEPS_PER_PROGRAM = 120000,
	RUNS_PER_PROGRAM = 10,
	LONGEST_INSTRUCTION = 15,
	SMALL_TABLE = 4, /* a table with no more pointers than this is taken to be followed */
};

struct tally {
	unsigned runs, steps;
	unsigned *touched; /* by unit: in how many runs */
};

struct recorder {
	struct arena *arena;
	struct diag *diag;
	const struct layout *layout;
	const struct config *config;
	const char *binary;
	uint64_t text_address;
	struct map names;
	struct tally *tallies; /* by program */
	unsigned runs;
};

struct run {
	struct arena *arena;
	struct recorder *recorder;
	struct tally *tally;
	uint8_t *executed; /* by offset in the text */
	bool *touched;     /* by unit */
	uint64_t last;
	unsigned steps, last_new_step;
};

static void *begin(void *context, const struct words *argv)
{
	struct recorder *recorder = context;
	const struct config_name *name = nullptr;

	for (size_t i = 0; !name && i < argv->count && i < 2; i++)
		name = map_get(&recorder->names, path_base(argv->items[i]));
	struct tally *tally = name ? &recorder->tallies[name->program] : nullptr;
	if (!tally || tally->runs >= RUNS_PER_PROGRAM || tally->steps >= STEPS_PER_PROGRAM)
		return nullptr;
	diag_progress(recorder->diag, 0, 0,
	              arena_printf(recorder->arena, "run %u: %s", ++recorder->runs, name->name));
	if (!tally->touched)
		tally->touched =
			ARENA_ARRAY(recorder->arena, unsigned, recorder->layout->units.count);
	tally->runs++;

	/* Runs come and go, so each has an arena of its own. */
	struct arena *arena = arena_new();
	struct run *run = ARENA_NEW(arena, struct run);
	*run = (struct run){ .arena = arena,
		             .recorder = recorder,
		             .tally = tally,
		             .executed = ARENA_ARRAY(arena, uint8_t,
		                                     recorder->layout->zones[ZONE_TEXT].size),
		             .touched = ARENA_ARRAY(arena, bool, recorder->layout->units.count),
		             .last = UINT64_MAX };
	return run;
}

static bool step(void *context, uint64_t address)
{
	struct run *run = context;
	uint64_t offset = address - run->recorder->text_address;

	if (offset < run->recorder->layout->zones[ZONE_TEXT].size) {
		if (!run->executed[offset])
			run->last_new_step = run->steps;
		if (offset > run->last && offset - run->last <= LONGEST_INSTRUCTION)
			memset(run->executed + run->last, 1, offset - run->last);
		run->executed[offset] = 1;
		run->last = offset;
	}
	return ++run->steps < STEPS_PER_RUN && run->steps - run->last_new_step < STEPS_IN_OLD_CODE;
}

static void touch_data(struct run *run, const struct edge *edge, bool follow)
{
	const struct unit *unit =
		edge->kind == TO_PIECE ? &run->recorder->layout->units.items[edge->to] : nullptr;

	if (!unit || unit->piece->kind == PIECE_CODE || piece_is_unwind(unit->piece))
		return;
	run->touched[edge->to] = true;
	for (size_t i = 0; follow && unit->edges && unit->piece->relocs.count <= SMALL_TABLE &&
	                   i < unit->piece->relocs.count;
	     i++)
		touch_data(run, &unit->edges[i], false);
}

static void end(void *context)
{
	struct run *run = context;
	const struct layout *layout = run->recorder->layout;

	VEC_EACH (index, &layout->text) {
		const struct unit *unit = &layout->units.items[*index];
		const uint8_t *executed = run->executed + layout->spots.items[*index].offset;

		if (unit->piece->kind != PIECE_CODE || !memchr(executed, 1, unit->piece->size))
			continue;
		run->touched[*index] = true;
		for (size_t i = 0; i < unit->piece->relocs.count; i++)
			if (unit->piece->relocs.items[i].type &&
			    executed[unit->piece->relocs.items[i].offset])
				touch_data(run, &unit->edges[i], true);
	}
	for (size_t i = 0; i < layout->units.count; i++)
		run->tally->touched[i] += run->touched[i];
	run->tally->steps += run->steps;
	arena_free(run->arena);
}

struct recorder *touch_start(struct diag *diag, const struct layout *layout,
                             const struct config *config, const char *binary)
{
	struct arena *arena = layout->sharing->graph->model->arena;
	struct recorder *recorder = ARENA_NEW(arena, struct recorder);
	const char *problem;
	const struct executable *executable = executable_open(arena, binary, &problem);

	if (!executable) {
		diag_error(diag, IN_FILE(binary), "%s", problem);
		return nullptr;
	}
	*recorder = (struct recorder){ .arena = arena,
		                       .diag = diag,
		                       .layout = layout,
		                       .config = config,
		                       .binary = binary,
		                       .tallies = ARENA_ARRAY(arena, struct tally,
		                                              config->programs.count) };
	struct section_sizes sections = executable_sections(arena, executable);
	VEC_EACH (section, &sections)
		if (strcmp(section->name, ".text") == 0)
			recorder->text_address = section->address;
	VEC_EACH (name, &config->names)
		map_put(arena, &recorder->names, name->name, name);
	return recorder;
}

int touch_run(struct recorder *recorder, const struct process *command)
{
	struct trace_hooks hooks = { recorder, begin, step, end };

	return trace_run(recorder->arena, recorder->diag, command, recorder->binary, &hooks);
}

struct profile touch_finish(struct recorder *recorder)
{
	const struct sharing *sharing = recorder->layout->sharing;
	const struct graph *graph = sharing->graph;
	struct profile profile = {};

	for (size_t i = 0; i < graph->programs.count; i++) {
		const struct tally *tally = &recorder->tallies[i];
		struct profile_program program = { .name = recorder->config->programs.items[i].name,
			                           .runs = tally->runs };

		if (!tally->runs)
			continue;
		for (uint32_t node = graph->programs.items[i].first;
		     node < graph->programs.items[i].end; node++)
			if (tally->touched[sharing->unit_of[node]])
				VEC_PUSH(recorder->arena, &program.entries,
				         (struct profile_entry){
						 profile_key(recorder->arena,
				                             graph->nodes.items[node].piece),
						 tally->touched[sharing->unit_of[node]] });
		VEC_PUSH(recorder->arena, &profile.programs, program);
	}
	return profile;
}
