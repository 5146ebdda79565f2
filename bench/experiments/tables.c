#include "experiments/tables.h"

#include "elf/executable.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* One group of a trial, as commands by builds. */
struct grid {
	const struct study *study;
	const struct trial *trial;
	const char *group, *reference, *what;
	struct words commands, builds;
	struct map subjects;
	const struct subject *floor;
};

void footprint_add(struct footprint *footprint, const char *path)
{
	struct region *scratch = region_new();
	const char *problem;
	struct stat status;

	if (stat(path, &status) == 0)
		footprint->file += status.st_size;
	const struct executable *executable = executable_open(scratch, path, &problem);
	for (size_t i = 0; executable && i < executable->segments.count; i++) {
		const Elf64_Phdr *segment = &executable->segments.items[i];

		if (segment->p_type != PT_LOAD)
			continue;
		*(segment->p_flags & PF_W ? &footprint->data : &footprint->text) +=
			segment->p_filesz;
		footprint->bss += segment->p_memsz - segment->p_filesz;
	}
	region_free(scratch);
}

void tables_add_sizes(const struct lineup *lineup)
{
	const struct study *study = lineup->study;
	struct table table =
		table_new(study->result, "sizes", "Stripped bytes, not counting shared libraries");

	if (study->settings->brief)
		table_is_detail(&table);
	VEC_EACH (build, &lineup->real) {
		struct footprint sum = {};

		VEC_EACH (file, &build->staged_files)
			footprint_add(&sum, *file);
		table_row(&table);
		table_text(&table, "build", build->name);
		table_number(&table, "names", 0, build->entries.count);
		table_number(&table, "files", 0, build->staged_files.count);
		table_number(&table, "bytes", 0, sum.file);
		table_part(&table, "text", 0, sum.text);
		table_part(&table, "data", 0, sum.data);
		table_part(&table, "other", 0, sum.file - sum.text - sum.data);
		table_number(&table, "bss", 0, sum.bss);
	}
}

static double size_of(const struct result *result, const char *build)
{
	double bytes = NAN;

	VALUE_EACH (table, result->root, "sections")
		if (value_is(table, "id", "sizes"))
			VALUE_EACH (row, table, "rows")
				if (value_is(row, "build", build))
					bytes = value_number(row, "bytes");
	return bytes;
}

static bool is_in(const struct subject *subject, const char *group)
{
	return subject->group && subject->build && strcmp(subject->group, group) == 0;
}

const char *tables_reference(const struct trial *trial, const char *group)
{
	const char *first = nullptr;

	VEC_EACH (subject, &trial->subjects) {
		if (!is_in(subject, group))
			continue;
		if (strcmp(subject->build, build_names[STATIC]) == 0)
			return subject->build;
		first = first ? first : subject->build;
	}
	return first;
}

static void put_ratio(const struct study *study, struct table *table, const struct subject *subject,
                      const struct subject *base)
{
	struct estimate ratio = { NAN, NAN, NAN };

	if (subject && base && subject != base)
		ratio = stats_paired_ratio(&subject->samples[WALL], &base->samples[WALL],
		                           study->settings->confidence);
	table_ratio(table, ratio, study->settings->least_effect);
	if (subject && subject == base)
		table_number(table, "ratio", 3, 1);
}

void tables_add_ratio(const struct study *study, struct table *table, const struct trial *trial,
                      const struct subject *subject)
{
	put_ratio(study, table, subject,
	          trial_find(trial, subject->group, subject->name,
	                     tables_reference(trial, subject->group)));
}

static const char *key_of(const struct grid *grid, const char *command, const char *build)
{
	return region_printf(grid->study->region, "%s/%s", build, command);
}

/* The floor stands in for every command. */
static const struct subject *at(const struct grid *grid, const char *command, const char *build)
{
	if (strcmp(build, FLOOR) == 0)
		return grid->floor;
	return map_get(&grid->subjects, key_of(grid, command, build));
}

/* Each round's geometric mean over the commands that both builds have. */
static struct subject combine(const struct grid *grid, const char *build, const char *other)
{
	struct subject all = {};
	struct samples *times = &all.samples[WALL];
	size_t count = 0;

	VEC_EACH (command, &grid->commands) {
		const struct subject *subject = at(grid, *command, build);

		if (!subject || !at(grid, *command, other))
			continue;
		while (times->count < subject->samples[WALL].count)
			VEC_PUSH(grid->study->region, times, 0);
		for (size_t round = 0; round < times->count; round++)
			times->items[round] += log(subject->samples[WALL].items[round]);
		count++;
	}
	VEC_EACH (time, times)
		*time = exp(*time / count);
	return all;
}

static void put_overall_ratio(const struct grid *grid, struct table *table, const char *build,
                              const char *other)
{
	struct subject one = combine(grid, build, other), base = combine(grid, other, build);

	put_ratio(grid->study, table, &one, strcmp(build, other) == 0 ? &one : &base);
}

static struct table new_table(const struct grid *grid, const char *id, const char *title)
{
	struct region *region = grid->study->region;

	return table_new(grid->study->result, region_printf(region, "%s.%s", grid->group, id),
	                 region_printf(region, "%s: %s", grid->what, title));
}

static void add_summary(const struct grid *grid)
{
	struct region *region = grid->study->region;
	struct table table =
		new_table(grid, "summary",
	                  region_printf(region, "geometric mean of the medians, and ratio to %s",
	                                grid->reference));
	double floor = grid->floor ? stats_median(&grid->floor->samples[WALL]) : NAN;

	VEC_EACH (build, &grid->builds) {
		struct samples logs = {}, faults = {};

		VEC_EACH (command, &grid->commands) {
			const struct subject *subject = at(grid, *command, *build);

			if (!subject)
				continue;
			VEC_PUSH(region, &logs, log(stats_median(&subject->samples[WALL])));
			VEC_PUSH(region, &faults, stats_median(&subject->samples[MINOR_FAULTS]));
		}
		table_row(&table);
		table_text(&table, "build", *build);
		table_number(&table, "commands", 0, logs.count);
		table_number(&table, "us", 1, exp(stats_mean(&logs)));
		table_number(&table, "above floor", 1,
		             strcmp(*build, FLOOR) == 0 ? NAN : exp(stats_mean(&logs)) - floor);
		table_number(&table, "faults", 1, stats_mean(&faults));
		table_number(&table, "bytes", 0, size_of(grid->study->result, *build));
		put_overall_ratio(grid, &table, *build, grid->reference);
	}
}

static void add_techniques(const struct grid *grid)
{
	static const struct {
		const char *name;
		enum build_kind without, with;
	} steps[] = {
		{ "sharing, data overlay, two segments", CLASSIC, NO_ORDER },
		{ "ordering for locality", NO_ORDER, NO_ARENA },
		{ "start-up arena", NO_ARENA, CRUNCHED },
		{ "all together", CLASSIC, CRUNCHED },
		{ "huge page", CRUNCHED, HUGE_PAGE },
		{ "huge page, in a classic crunch", CLASSIC, CLASSIC_HUGE },
		{ "start-up arena, in separate programs", STATIC, STATIC_ARENA },
		{ "layout, when both have the arena", STATIC_ARENA, CRUNCHED },
	};
	struct table table = {};

	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		const char *without = build_names[steps[i].without],
			   *with = build_names[steps[i].with];

		if (!words_contain(&grid->builds, without) || !words_contain(&grid->builds, with))
			continue;
		if (!table.section)
			table = new_table(grid, "techniques", "what each technique contributes");
		table_row(&table);
		table_text(&table, "technique", steps[i].name);
		table_text(&table, "without", without);
		table_text(&table, "with", with);
		put_overall_ratio(grid, &table, with, without);
	}
	if (table.section && grid->study->settings->brief)
		table_is_detail(&table);
}

static void add_by_command(const struct grid *grid, enum metric metric)
{
	const char *ours = grid->builds.items[0];
	struct table table =
		metric == WALL ? new_table(grid, "times",
	                                   region_printf(grid->study->region,
	                                                 "median microseconds, and %s over %s",
	                                                 ours, grid->reference))
			       : new_table(grid, "faults", "median minor faults");

	if (grid->study->settings->brief || (metric != WALL && strcmp(grid->group, TO_MAIN) == 0))
		table_is_detail(&table);
	VEC_EACH (command, &grid->commands) {
		table_row(&table);
		table_text(&table, "command", *command);
		VEC_EACH (build, &grid->builds) {
			const struct subject *subject = at(grid, *command, *build);

			if (strcmp(*build, FLOOR) != 0)
				table_number(&table, *build, metric == WALL,
				             subject ? stats_median(&subject->samples[metric])
				                     : NAN);
		}
		if (metric == WALL)
			put_ratio(grid->study, &table, at(grid, *command, ours),
			          at(grid, *command, grid->reference));
	}
}

static void add_details(const struct grid *grid)
{
	struct table table = new_table(grid, "details", "every command in every build");

	table_is_detail(&table);
	VEC_EACH (subject, &grid->trial->subjects) {
		if (!is_in(subject, grid->group))
			continue;
		struct summary summary = stats_summarise(&subject->samples[WALL]);
		table_row(&table);
		table_text(&table, "command", subject->name);
		table_text(&table, "build", subject->build);
		table_number(&table, "us", 1, summary.median);
		table_number(&table, "Stddev", 1, summary.deviation);
		table_number(&table, "user us", 1, stats_mean(&subject->samples[USER]));
		table_number(&table, "system us", 1, stats_mean(&subject->samples[SYSTEM]));
		table_number(&table, "faults", 0, stats_median(&subject->samples[MINOR_FAULTS]));
		table_number(&table, "peak KiB", 0, stats_median(&subject->samples[PEAK_KIB]));
		study_add_counters(&table, grid->trial, subject);
		put_ratio(grid->study, &table, subject, at(grid, subject->name, grid->reference));
	}
}

void tables_add_times(const struct study *study, const struct trial *trial, const char *group)
{
	struct grid grid = { study, trial, group, .reference = tables_reference(trial, group) };
	struct map commands = {};

	grid.what = strcmp(group, TO_MAIN) == 0 ? "Up to main" : "Commands";
	VEC_EACH (subject, &trial->subjects) {
		if (!is_in(subject, group))
			continue;
		if (strcmp(subject->build, FLOOR) == 0) {
			grid.floor = subject;
			continue;
		}
		map_put(study->region, &grid.subjects, key_of(&grid, subject->name, subject->build),
		        subject);
		if (map_number(study->region, &commands, subject->name, strlen(subject->name)) ==
		    grid.commands.count)
			words_add(study->region, &grid.commands, subject->name);
		if (!words_contain(&grid.builds, subject->build))
			words_add(study->region, &grid.builds, subject->build);
	}
	if (!grid.commands.count)
		return;
	if (grid.floor)
		words_add(study->region, &grid.builds, FLOOR);
	study_state_confidence(study);
	add_summary(&grid);
	add_techniques(&grid);
	add_by_command(&grid, WALL);
	add_by_command(&grid, MINOR_FAULTS);
	add_details(&grid);
}
