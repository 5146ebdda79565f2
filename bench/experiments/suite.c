/* Every build of a config's programs, timed here or exported to be timed on a board. */
#include "base/file.h"
#include "experiments/experiments.h"
#include "experiments/locality.h"
#include "experiments/tables.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_ROUNDS = 30, MOST_ROUNDS = 2000, MOST_PAGE_MAPS = 12 };
static const double SECONDS = 5, BRIEF_SECONDS = 1.5, EXPORT_SECONDS = 20;

static struct lineup *make_builds(const struct study *study, const char *stage_in)
{
	struct lineup *lineup = lineup_open(study, stage_in);

	if (!lineup ||
	    !lineup_make_all(lineup, study->settings->brief ? USUAL_BUILDS : build_names).count)
		return nullptr;
	tables_add_sizes(lineup);
	return lineup;
}

static bool add_group(const struct lineup *lineup, const struct command_list *commands,
                      struct trial *trial)
{
	size_t before = trial->subjects.count;

	lineup_add_subjects(lineup, commands, trial);
	if (trial->subjects.count == before)
		return true;
	struct subject floor = { .group = trial->subjects.items[before].group,
		                 .name = "exit",
		                 .build = FLOOR };
	return lineup_add_program(lineup, trial, lineup_floor(lineup, "exit", &(struct words){}),
	                          &floor);
}

/* Reports a trial whose subjects are all of one group. */
static void add_results(const struct study *study, const struct trial *trial, const char *group)
{
	tables_add_times(study, trial, group);
	result_trial(study->result, trial,
	             strcmp(group, TO_MAIN) == 0 ? "Runs up to main" : "Runs of the commands",
	             false);
}

static bool time_group(const struct lineup *lineup, const struct command_list *commands)
{
	const struct study *study = lineup->study;
	struct trial trial = study_trial(study, study->settings->brief ? BRIEF_SECONDS : SECONDS,
	                                 LEAST_ROUNDS, MOST_ROUNDS);

	if (!commands->count)
		return true;
	if (!add_group(lineup, commands, &trial))
		return false;
	if (!trial.subjects.count)
		return true;
	if (!trial_run(study->region, study->diag, &trial))
		return false;
	add_results(study, &trial, commands->items->stopped ? TO_MAIN : COMMANDS);
	return true;
}

static bool add_page_maps(const struct lineup *lineup)
{
	const struct settings *settings = lineup->study->settings;
	struct command_list commands = lineup->commands.count ? lineup->commands : lineup->rest;

	if (commands.count > MOST_PAGE_MAPS)
		commands.count = MOST_PAGE_MAPS;
	return !(settings->html || settings->svg) || !study_can_trace(lineup->study) ||
	       locality_add(lineup, &commands, true);
}

bool experiment_suite(const struct study *study)
{
	struct lineup *lineup = make_builds(study, nullptr);

	return lineup && time_group(lineup, &lineup->commands) &&
	       time_group(lineup, &lineup->rest) && add_page_maps(lineup);
}

static bool add_runner(const struct lineup *lineup)
{
	const struct maker *maker = &lineup->maker;
	const char *runner = maker_compile(
		maker, maker_path(maker, "parts", "runner"),
		LIST_OF("runner/runner.c", "runner/plan.c", "runner/launch.c", "runner/counter.c",
	                "runner/host.c"),
		LIST_OF("-static", "-D_GNU_SOURCE", "-D_FILE_OFFSET_BITS=64", "-Wl,--gc-sections"));

	return runner &&
	       stage_file(maker->region, maker->diag, lineup->stage, runner, ".", "runner");
}

/* What the analysis cannot learn from the board travels in the plan. */
static const char *context_of(const struct study *study)
{
	json_object_del(study->result->facts, "kernel");
	json_object_del(study->result->facts, "processor");
	json_object_del(study->result->facts, "file system");

	char *text = json_dumps(study->result->root, JSON_COMPACT);
	region_defer(study->region, free, text);
	return text;
}

/* Only an empty folder gives way. */
static bool clear_destination(const struct study *study, const char *folder)
{
	if (rmdir(folder) == 0 || errno == ENOENT)
		return true;
	diag_error(study->diag, IN_FILE(folder), "cannot export to it: %m");
	diag_note(study->diag, "name a folder that is new or empty");
	return false;
}

bool experiment_export(const struct study *study)
{
	struct region *region = study->region;
	const char *folder = study->settings->operands.items[1];
	struct trial trial = study_trial(study, EXPORT_SECONDS, LEAST_ROUNDS, MOST_ROUNDS);
	mode_t mask = umask(0);

	umask(mask);
	if (!clear_destination(study, folder))
		return false;
	struct lineup *lineup = make_builds(study, path_folder(region, folder));
	if (!lineup)
		return false;
	lineup->portable = true;
	trial.context = context_of(study);
	if (!add_group(lineup, &lineup->commands, &trial) ||
	    !add_group(lineup, &lineup->rest, &trial) || !add_runner(lineup) ||
	    !trial_write_plan(region, study->diag, &trial,
	                      path_join(region, lineup->stage, "plan")))
		return false;
	if (chmod(lineup->stage, 0777 & ~mask) != 0 || rename(lineup->stage, folder) != 0)
		return diag_error(study->diag, IN_FILE(folder), "cannot export to it: %m");
	result_note(study->result,
	            "Copy %s to the target with its symlinks, and inside it run: "
	            "./runner plan > samples",
	            folder);
	result_note(study->result, "Then bring the file back and run: crunchbench analyse samples");
	return true;
}

bool experiment_analyse(const struct study *study)
{
	static const char *const groups[] = { COMMANDS, TO_MAIN };
	const char *path = study->settings->operands.items[0];
	struct trial trial = {};

	if (!trial_read(study->region, study->diag, &trial, path) ||
	    (trial.context && !result_merge(study->result, study->diag, path, trial.context)))
		return false;
	for (size_t i = 0; i < COUNT_OF(groups); i++) {
		struct trial part = trial;

		memset(&part.subjects, 0, sizeof(part.subjects));
		VEC_EACH (subject, &trial.subjects)
			if (subject->group && strcmp(subject->group, groups[i]) == 0)
				VEC_PUSH(study->region, &part.subjects, *subject);
		if (!part.subjects.count)
			continue;
		add_results(study, &part, groups[i]);
		trial.notes.count = 0;
	}
	return true;
}

bool experiment_report(const struct study *study)
{
	VEC_EACH (path, &study->settings->operands)
		if (!result_load(study->result, study->diag, *path))
			return false;
	return true;
}
