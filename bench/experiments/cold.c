/* Starting with the files out of the page cache: one program, and many in a row as at boot. */
#include "base/file.h"
#include "experiments/experiments.h"
#include "experiments/tables.h"

enum { LEAST_ROUNDS = 10, MOST_ROUNDS = 200 };
static const double SECONDS = 5;

/* One subject that runs the commands in order, after evicting the files that they are in. */
static void add_sequence(const struct lineup *lineup, const struct build *build,
                         const struct command_list *commands, const char *name, struct trial *trial)
{
	struct region *region = lineup->study->region;
	struct subject all = {}, one;

	VEC_EACH (command, commands) {
		if (!lineup_subject(lineup, build, command, &one))
			return;
		if (command == commands->items)
			all = one;
		else
			VEC_PUSH(region, &all.steps, *one.steps.items);
		if (all.status != one.status)
			all.status = ANY_STATUS;
		const char *file = path_real(region, one.steps.items->path);
		if (!words_contain(&all.evict, file))
			words_add(region, &all.evict, file);
	}
	all.name = name;
	VEC_PUSH(region, &trial->subjects, all);
}

static void add_sequences(const struct lineup *lineup, const struct command_list *commands,
                          const char *name, struct trial *trial)
{
	VEC_EACH (build, lineup_builds_for(lineup, commands->items))
		add_sequence(lineup, build, commands, name, trial);
}

bool experiment_cold(const struct study *study)
{
	struct trial trial = study_trial(study, SECONDS, LEAST_ROUNDS, MOST_ROUNDS);
	struct lineup *lineup = lineup_open(study, "");
	struct region *region = study->region;
	struct command_list all =
		lineup ? lineup_make_all(lineup, USUAL_BUILDS) : (struct command_list){};

	if (!all.count)
		return false;
	add_sequences(lineup, &(struct command_list){ all.items, 1, 1 },
	              region_printf(region, "%s%s", all.items->label,
	                            all.items->stopped ? ", to main" : ""),
	              &trial);
	if (lineup->commands.count > 1)
		add_sequences(lineup, &lineup->commands,
		              region_printf(region, "the %zu commands", lineup->commands.count),
		              &trial);
	if (lineup->programs.count > 1 && !study->settings->no_main) {
		if (!lineup->stopped.count && !lineup_make(lineup, USUAL_BUILDS, true))
			return false;
		add_sequences(
			lineup, &lineup->programs,
			region_printf(region, "all %zu programs, to main", lineup->programs.count),
			&trial);
	}
	if (!trial_run(region, study->diag, &trial))
		return false;

	study_state_confidence(study);
	struct table table = table_new(study->result, "cold", "Cold start: medians");
	VEC_EACH (subject, &trial.subjects) {
		table_row(&table);
		table_text(&table, "sequence", subject->name);
		table_text(&table, "build", subject->build);
		table_number(&table, "us", 0, stats_median(&subject->samples[WALL]));
		table_number(&table, "bytes read", 0,
		             1024 * stats_median(&subject->samples[READ_KIB]));
		table_number(&table, "major faults", 0,
		             stats_median(&subject->samples[MAJOR_FAULTS]));
		tables_add_ratio(study, &table, &trial, subject);
	}
	result_note(study->result, "Shared libraries stay cached, since other processes have them "
	                           "mapped. That favours dynamic programs.");
	result_trial(study->result, &trial, "Cold runs", false);
	return true;
}
