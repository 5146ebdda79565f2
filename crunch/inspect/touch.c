/*
 * Stepping shows which instructions run. Their relocations then show which constants and variables
 * they use. It is slow, but only the start of a run matters to what an exec costs.
 */
#include "inspect/touch.h"

#include "base/file.h"
#include "elf/executable.h"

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

struct profiler {
	struct region *region;
	struct diag *diag;
	const struct layout *layout;
	const struct config *config;
	const char *binary;
	uint64_t text_address;
	struct map names;
	struct tally *tallies; /* by program */
	unsigned runs;
};

struct profiled_run {
	struct region *region;
	struct profiler *profiler;
	struct tally *tally;
	uint8_t *executed; /* by offset in the text */
	bool *touched;     /* by unit */
	uint64_t last;
	unsigned steps, last_new_step;
};

static void *begin(void *context, const struct words *argv)
{
	struct profiler *profiler = context;
	const struct config_name *name = nullptr;

	for (size_t i = 0; !name && i < argv->count && i < 2; i++)
		name = map_get(&profiler->names, path_base(argv->items[i]));
	struct tally *tally = name ? &profiler->tallies[name->program] : nullptr;
	if (!tally || tally->runs >= RUNS_PER_PROGRAM || tally->steps >= STEPS_PER_PROGRAM)
		return nullptr;
	diag_progress(profiler->diag, 0, 0,
	              region_printf(profiler->region, "run %u: %s", ++profiler->runs, name->name));
	if (!tally->touched)
		tally->touched =
			REGION_ARRAY(profiler->region, unsigned, profiler->layout->units.count);
	tally->runs++;

	/* Runs come and go, so each has a region of its own. */
	struct region *region = region_new();
	struct profiled_run *run = REGION_NEW(region, struct profiled_run);
	*run = (struct profiled_run){
		.region = region,
		.profiler = profiler,
		.tally = tally,
		.executed = REGION_ARRAY(region, uint8_t, profiler->layout->zones[ZONE_TEXT].size),
		.touched = REGION_ARRAY(region, bool, profiler->layout->units.count),
		.last = UINT64_MAX
	};
	return run;
}

static bool step(void *context, uint64_t address)
{
	struct profiled_run *run = context;
	uint64_t offset = address - run->profiler->text_address;

	if (offset < run->profiler->layout->zones[ZONE_TEXT].size) {
		if (!run->executed[offset])
			run->last_new_step = run->steps;
		if (offset > run->last && offset - run->last <= LONGEST_INSTRUCTION)
			memset(run->executed + run->last, 1, offset - run->last);
		run->executed[offset] = 1;
		run->last = offset;
	}
	return ++run->steps < STEPS_PER_RUN && run->steps - run->last_new_step < STEPS_IN_OLD_CODE;
}

static void touch_data(struct profiled_run *run, const struct edge *edge, bool follow)
{
	const struct unit *unit =
		edge->kind == TO_PIECE ? &run->profiler->layout->units.items[edge->to] : nullptr;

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
	struct profiled_run *run = context;
	const struct layout *layout = run->profiler->layout;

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
	region_free(run->region);
}

struct profiler *touch_start(struct region *region, struct diag *diag, const struct layout *layout,
                             const struct config *config, const char *binary)
{
	struct profiler *profiler = REGION_NEW(region, struct profiler);
	const char *problem;
	const struct executable *executable = executable_open(region, binary, &problem);

	if (!executable) {
		diag_error(diag, IN_FILE(binary), "%s", problem);
		return nullptr;
	}
	*profiler = (struct profiler){ .region = region,
		                       .diag = diag,
		                       .layout = layout,
		                       .config = config,
		                       .binary = binary,
		                       .tallies = REGION_ARRAY(region, struct tally,
		                                               config->programs.count) };
	VEC_EACH (section, &executable->sections)
		if (strcmp(section->name, ".text") == 0)
			profiler->text_address = section->address;
	VEC_EACH (name, &config->names)
		map_put(region, &profiler->names, name->name, name);
	return profiler;
}

int touch_run(struct profiler *profiler, const struct process *command)
{
	struct stepper_hooks hooks = { profiler, begin, step, end };

	return stepper_run(profiler->region, profiler->diag, command, profiler->binary, &hooks);
}

struct profile touch_finish(struct profiler *profiler)
{
	const struct sharing *sharing = profiler->layout->sharing;
	const struct graph *graph = sharing->graph;
	struct profile profile = {};

	for (size_t i = 0; i < graph->programs.count; i++) {
		const struct tally *tally = &profiler->tallies[i];
		struct profile_program program = { .name = profiler->config->programs.items[i].name,
			                           .runs = tally->runs };

		if (!tally->runs)
			continue;
		for (uint32_t node = graph->programs.items[i].first;
		     node < graph->programs.items[i].end; node++)
			if (tally->touched[sharing->unit_of[node]])
				VEC_PUSH(profiler->region, &program.entries,
				         (struct profile_entry){
						 profile_key(profiler->region,
				                             graph->nodes.items[node].piece),
						 tally->touched[sharing->unit_of[node]] });
		VEC_PUSH(profiler->region, &profile.programs, program);
	}
	return profile;
}
