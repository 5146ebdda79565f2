/*
 * Which pages of its file a program touches, and what causes each of its faults. These take a run
 * each: the kernel maps a whole window at a fault, which hides the pages unless it is prevented.
 */
#include "experiments/locality.h"

#include "base/file.h"
#include "experiments/address_map.h"
#include "experiments/experiments.h"
#include "trace/control.h"
#include "trace/faults.h"
#include "trace/space.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct locality {
	const struct study *study;
	const struct lineup *lineup;
	bool in_brief;
	struct map maps; /* from a file to its twin's address_map */
	struct table summary, own_faults, other_faults, touches;
	json_t *page_maps;
	uint64_t page;
	const char *fault_limit, *page_limit; /* what could not be seen, and why */
};

/* One run of one command. */
struct traced_run {
	struct region *region;
	const struct subject *subject;
	const struct address_map *symbols;
	struct tracee *tracee;
	struct faults faults;
	struct mappings mappings;
	uint64_t bias; /* of a position-independent executable */
	bool watched, split;
};

static const struct mapping *mapping_at(const struct traced_run *run, uint64_t address)
{
	VEC_EACH (mapping, &run->mappings)
		if (address >= mapping->start && address < mapping->end)
			return mapping;
	return nullptr;
}

static const char *describe(const struct traced_run *run, uint64_t address)
{
	const struct mapping *mapping = mapping_at(run, address);
	const char *name = address_map_name(run->region, run->symbols, address - run->bias);

	if (name)
		return name;
	if (!mapping)
		return "[since unmapped]";
	return *mapping->name ? path_base(mapping->name) : "[anonymous]";
}

static bool split_program(struct traced_run *run)
{
	struct mappings mappings = space_mappings(run->tracee);

	VEC_EACH (mapping, &mappings)
		if (mapping->of_program &&
		    !control_split_pages(run->tracee, mapping->start, mapping->end))
			return false;
	return true;
}

/* Leaves the tracee stopped at its last moment. */
static bool trace(struct locality *locality, struct traced_run *run, bool split)
{
	const struct study *study = locality->study;

	run->tracee = tracee_start(run->region, study->diag, run->subject, study_timeout(study));
	if (!run->tracee)
		return false;
	run->watched = faults_watch(run->tracee, &run->faults);
	if (!run->watched)
		locality->fault_limit = region_printf(
			study->region,
			"The faults' symbols are skipped: perf_event_open failed (%m). It "
			"needs root, or kernel.perf_event_paranoid at 2 or less.");
	if (!tracee_exec(run->tracee))
		return false;
	faults_collect(run->tracee, &run->faults, true);
	run->split = split && control_is_possible(run->tracee);
	if ((run->split && !split_program(run)) || !tracee_run_until_leaving(run->tracee))
		return false;
	faults_collect(run->tracee, &run->faults, false);
	run->mappings = space_mappings(run->tracee);
	run->bias = run->symbols->executable->interpreter
	                    ? space_entry(run->tracee) - run->symbols->executable->entry
	                    : 0;
	if (run->watched && run->faults.user_only)
		locality->fault_limit =
			"Faults inside system calls are left out: seeing them needs root, "
			"or kernel.perf_event_paranoid at 1 or less.";
	if (run->faults.overflowed)
		locality->fault_limit = "A command had too many faults to list them all.";
	return true;
}

static void start_row(struct table *table, const struct traced_run *run)
{
	table_row(table);
	table_text(table, "command", run->subject->name);
	table_text(table, "build", run->subject->build);
}

static double file_offset(const struct mapping *mapping, uint64_t address)
{
	return mapping && mapping->of_program ? (double)(mapping->offset + address - mapping->start)
	                                      : NAN;
}

static void add_fault(struct table *table, const struct traced_run *run, const struct fault *fault,
                      uint64_t page)
{
	const struct mapping *mapping = mapping_at(run, fault->address);
	double offset = file_offset(mapping, fault->address);

	start_row(table, run);
	table_text(table, "kind",
	           !mapping || !mapping->of_file
	                   ? (mapping && mapping->executable ? "vdso" : "zero-fill")
	           : mapping->writable ? "file data"
	                               : "file");
	table_number(table, "window", 0, floor(offset / WINDOW_BYTES));
	table_number(table, "page", 0, floor(offset / page));
	table_text(table, "touched", describe(run, fault->address));
	table_text(table, "by", fault->code ? describe(run, fault->code) : "execve");
}

/* Adds the run's page map and fills in its row of the summary. */
static void add_pages(struct locality *locality, const struct traced_run *run, size_t file_pages)
{
	json_t *read = json_array(), *written = json_array();
	char *states = region_alloc(run->region, file_pages, 1);
	size_t windows = 0, per_window = fmax(1, (double)WINDOW_BYTES / locality->page);
	bool seen = run->split;

	VEC_EACH (mapping, &run->mappings) {
		const char *own =
			seen && mapping->of_program ? space_page_states(run->tracee, mapping) : "";
		size_t first = mapping->offset / locality->page;

		seen &= own != nullptr;
		for (size_t i = 0; seen && mapping->of_program && first + i < file_pages &&
		                   i < (mapping->end - mapping->start) / locality->page;
		     i++)
			if (own[i] && states[first + i] != 'w')
				states[first + i] = own[i];
	}
	for (size_t page = 0, last = SIZE_MAX; page < file_pages; page++) {
		if (!states[page])
			continue;
		json_array_append_new(states[page] == 'w' ? written : read, json_integer(page));
		windows += page / per_window != last;
		last = page / per_window;
	}
	table_number(&locality->summary, "pages read", 0, seen ? json_array_size(read) : NAN);
	table_number(&locality->summary, "pages written", 0, seen ? json_array_size(written) : NAN);
	table_number(&locality->summary, "windows", 0, seen ? windows : NAN);
	json_t *map = json_pack("{so so sI so so}", "name", value_of_text(run->subject->name),
	                        "build", value_of_text(run->subject->build), "pages",
	                        (json_int_t)file_pages, "read", read, "written", written);
	if (seen)
		json_array_append(locality->page_maps, map);
	else
		locality->page_limit =
			"The pages are skipped: seeing them needs /proc/PID/pagemap, and "
			"programs for x86-64 or AArch64.";
	json_decref(map);
}

static bool study_run(struct locality *locality, struct traced_run *run, bool is_first_build)
{
	struct stat status;

	if (!trace(locality, run, false))
		return false;
	VEC_EACH (fault, &run->faults.list)
		add_fault(is_first_build ? &locality->own_faults : &locality->other_faults, run,
		          fault, locality->page);
	start_row(&locality->summary, run);
	table_number(&locality->summary, "faults", 0, run->watched ? run->faults.list.count : NAN);
	if (!tracee_finish(run->tracee) || !trace(locality, run, true))
		return false;
	VEC_EACH (fault, &run->faults.list)
		if (run->split &&
		    !isnan(file_offset(mapping_at(run, fault->address), fault->address)))
			add_fault(&locality->touches, run, fault, locality->page);
	if (stat(run->subject->steps.items->path, &status) == 0)
		add_pages(locality, run, (status.st_size + locality->page - 1) / locality->page);
	return tracee_finish(run->tracee);
}

static const struct address_map *symbols_of(struct locality *locality, const struct build *build,
                                            const struct build_entry *entry)
{
	const struct study *study = locality->study;
	void **slot = map_slot(study->region, &locality->maps, entry->file, strlen(entry->file));

	if (!*slot)
		*slot = address_map_read(study->region, study->diag,
		                         build_twin(&locality->lineup->maker, build, entry));
	return *slot;
}

static bool study_command(struct locality *locality, const struct bench_command *command)
{
	const struct build_list *builds = lineup_builds_for(locality->lineup, command);

	VEC_EACH (build, builds) {
		struct subject subject;

		if ((locality->in_brief && build->kind != CRUNCHED && build->kind != CLASSIC) ||
		    !lineup_subject(locality->lineup, build, command, &subject))
			continue;
		if (command->stopped)
			subject.name = region_printf(locality->study->region, "%s (to main)",
			                             subject.name);
		struct traced_run run = { .region = region_new(), .subject = &subject };
		run.symbols =
			symbols_of(locality, build, build_find(build, command->argv.items[0]));
		bool ok = run.symbols && study_run(locality, &run, build == builds->items);
		region_free(run.region);
		if (!ok)
			return false;
	}
	return true;
}

bool locality_add(const struct lineup *lineup, const struct command_list *commands, bool in_brief)
{
	const struct study *study = lineup->study;
	struct result *result = study->result;
	struct locality locality = { study, lineup, .page = sysconf(_SC_PAGESIZE),
		                     .in_brief = in_brief };

	locality.summary = table_new(result, "locality", "What each run touches of its own file");
	json_t *section = result_section(result, "pages", "Page map");
	json_object_set_new(section, "page_size", json_integer(locality.page));
	json_object_set_new(section, "maps", locality.page_maps = json_array());
	json_object_set_new(section, "detail", json_boolean(in_brief));
	locality.own_faults = table_new(result, "faults", "Each fault, in order");
	locality.other_faults = table_new(result, "other-faults", "Each fault of the other builds");
	locality.touches = table_new(result, "touches", "What first touched each page of the file");
	table_is_detail(&locality.other_faults);
	table_is_detail(&locality.touches);
	if (in_brief)
		table_is_detail(&locality.own_faults);

	VEC_EACH (command, commands) {
		diag_progress(study->diag, command - commands->items, commands->count,
		              command->label);
		if (!study_command(&locality, command))
			return false;
	}
	if (locality.fault_limit)
		result_note(result, "%s", locality.fault_limit);
	if (locality.page_limit)
		result_note(result, "%s", locality.page_limit);
	return true;
}

bool experiment_locality(const struct study *study)
{
	if (!study_can_trace(study))
		return true;
	struct lineup *lineup = lineup_open(study, nullptr);
	if (!lineup)
		return false;
	struct command_list commands = lineup_make_all(lineup, LIST_OF("crunched", "classic"));
	return commands.count && locality_add(lineup, &commands, false);
}
