/* Any commands, or files of times, side by side in ministat's manner. */
#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "experiments/experiments.h"
#include "measure/lines.h"
#include "result/print.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_ROUNDS = 10, MOST_ROUNDS = 5000 };
static const double SECONDS = 3;

static void start_row(struct table *table, const struct study *study, const struct trial *trial,
                      const struct subject *subject)
{
	size_t index = subject - trial->subjects.items;

	table_row(table);
	table_text(table, "mark",
	           index < strlen(PLOT_MARKS)
	                   ? region_printf(study->region, "%c", PLOT_MARKS[index])
	                   : "");
}

static void add_summaries(const struct study *study, const struct trial *trial)
{
	struct table table = table_new(study->result, "wall", "Wall time in microseconds");

	VEC_EACH (subject, &trial->subjects) {
		struct summary summary = stats_summarise(&subject->samples[WALL]);

		start_row(&table, study, trial, subject);
		table_number(&table, "N", 0, summary.count);
		table_number(&table, "Min", 2, summary.min);
		table_number(&table, "Max", 2, summary.max);
		table_number(&table, "Median", 2, summary.median);
		table_number(&table, "Mean", 2, summary.mean);
		table_number(&table, "Stddev", 2, summary.deviation);
		table_number(&table, "Outliers", 0, summary.outliers);
		table_text(&table, "command", subject->name);
	}
}

static void add_resources(const struct study *study, const struct trial *trial)
{
	struct table table = table_new(study->result, "resources",
	                               "For each run: mean processor time, and median counts");

	VEC_EACH (subject, &trial->subjects) {
		start_row(&table, study, trial, subject);
		table_number(&table, "user us", 1, stats_mean(&subject->samples[USER]));
		table_number(&table, "system us", 1, stats_mean(&subject->samples[SYSTEM]));
		table_number(&table, "minor faults", 0,
		             stats_median(&subject->samples[MINOR_FAULTS]));
		table_number(&table, "major faults", 0,
		             stats_median(&subject->samples[MAJOR_FAULTS]));
		table_number(&table, "peak KiB", 0, stats_median(&subject->samples[PEAK_KIB]));
		if (subject->evict.count)
			table_number(&table, "read KiB", 0,
			             stats_median(&subject->samples[READ_KIB]));
		study_add_counters(&table, trial, subject);
		table_text(&table, "command", subject->name);
	}
}

static void add_ratios(const struct study *study, const struct trial *trial, bool paired)
{
	const struct settings *settings = study->settings;
	const struct subject *base = &trial->subjects.items[settings->reference - 1];
	struct table table =
		table_new(study->result, "ratios",
	                  region_printf(study->region, "Against '%s', at %g%% confidence",
	                                base->name, settings->confidence * 100));

	VEC_EACH (subject, &trial->subjects) {
		const struct samples *times = &subject->samples[WALL];

		if (subject == base)
			continue;
		struct estimate gap =
			stats_difference(times, &base->samples[WALL], settings->confidence);
		start_row(&table, study, trial, subject);
		table_ratio(&table,
		            (paired ? stats_paired_ratio : stats_unpaired_ratio)(
				    times, &base->samples[WALL], settings->confidence),
		            settings->least_effect);
		table_number(&table, "mean difference us", 2, gap.value);
		table_number(&table, "+/- us", 2, gap.high - gap.value);
		table_text(&table, "command", subject->name);
	}
}

/* Gives each subject a name of its own, as baselines need. */
static void add_subject(const struct study *study, struct trial *trial, struct subject subject)
{
	const struct words *names = &study->settings->names;
	size_t index = trial->subjects.count;

	if (index < names->count && names->items[index])
		subject.name = names->items[index];
	if (trial_find(trial, nullptr, subject.name, nullptr))
		subject.name = region_printf(study->region, "%s (%zu)", subject.name, index + 1);
	VEC_PUSH(study->region, &trial->subjects, subject);
}

static bool check_counts(const struct study *study)
{
	const struct settings *settings = study->settings;

	if (settings->names.count > settings->operands.count)
		return diag_error(study->diag, NOWHERE, "there are more names than things to name");
	return (size_t)settings->reference <= settings->operands.count ||
	       diag_error(study->diag, NOWHERE, "--reference %ld: there are only %zu",
	                  settings->reference, settings->operands.count);
}

static struct words environment_of(const struct study *study)
{
	struct words wanted = study->settings->environment, all = {}, environment = {};
	struct map seen = {};

	/* The first to name a variable wins. */
	while (wanted.count)
		words_add(study->region, &all, wanted.items[--wanted.count]);
	WORDS_ADD(study->region, &all, "PATH", "HOME");
	if (study->settings->keep_environment)
		words_add_list(study->region, &all, (const char *const *)environ);
	VEC_EACH (entry, &all) {
		void **slot = map_slot(study->region, &seen, *entry, strcspn(*entry, "="));
		const char *inherited = getenv(*entry);

		if (!*slot && strchr(*entry, '='))
			words_add(study->region, &environment, *entry);
		else if (!*slot && inherited)
			words_add(study->region, &environment,
			          region_printf(study->region, "%s=%s", *entry, inherited));
		*slot = slot;
	}
	return environment;
}

static bool add_step(const struct study *study, struct subject *subject, const char *command,
                     bool untimed)
{
	struct step step = { .untimed = untimed };

	if (!study_split(study, command, &step.argv))
		return false;
	const char *program = step.argv.items[0];
	step.path = process_find(study->region, program);
	if (!step.path)
		return diag_error(study->diag, NOWHERE, "cannot run '%s': no such executable%s",
		                  program, strchr(program, '/') ? "" : " in PATH");
	step.path = path_absolute(study->region, step.path);
	VEC_EACH (word, &step.argv) {
		if (TEXT_IS(*word, "|", "||", "&&", ";", ">", ">>", "<", "2>", "2>&1") &&
		    strstr(command, region_printf(study->region, " %s ", *word)))
			diag_warning(study->diag, NOWHERE,
			             "'%s' is passed to %s as a word, since no shell is used; "
			             "for one, time \"sh -c '...'\"",
			             *word, program);
	}
	subject->status = study_status(study, program);
	VEC_PUSH(study->region, &subject->steps, step);
	return true;
}

bool experiment_compare(const struct study *study)
{
	const struct settings *settings = study->settings;
	struct trial trial = study_trial(study, SECONDS, LEAST_ROUNDS, MOST_ROUNDS);
	struct words environment = environment_of(study);

	if (!check_counts(study))
		return false;
	VEC_EACH (command, &settings->operands) {
		struct subject subject = { .name = *command,
			                   .environment = environment,
			                   .evict = settings->evict };

		if ((settings->prepare && !add_step(study, &subject, settings->prepare, true)) ||
		    !add_step(study, &subject, *command, false))
			return false;
		add_subject(study, &trial, subject);
	}
	if (!trial_run(study->region, study->diag, &trial))
		return false;
	result_trial(study->result, &trial, "Runs", true);
	if (!settings->keep_environment)
		result_fact(study->result, "environment", "only PATH, HOME and --env");
	add_summaries(study, &trial);
	add_resources(study, &trial);
	if (trial.subjects.count > 1)
		add_ratios(study, &trial, true);
	return true;
}

static bool read_times(const struct study *study, const char *path, struct samples *times)
{
	struct lines lines;

	if (!lines_open(study->region, study->diag, &lines, path))
		return false;
	for (char *line, *end; (line = lines_next(study->region, &lines));) {
		if (line[strspn(line, " \t")] == '#')
			continue;
		double time = strtod(line, &end);
		if (end == line || !strchr(" \t", *end) || !isfinite(time) || time <= 0)
			return diag_error(study->diag, lines.place,
			                  "the line does not start with a time above zero");
		if (times->count == MAX_ROUNDS)
			return diag_error(study->diag, lines.place, "more than %d times",
			                  MAX_ROUNDS);
		VEC_PUSH(study->region, times, time);
	}
	return lines_ended_well(study->diag, &lines) &&
	       (times->count || diag_error(study->diag, IN_FILE(path), "the file holds no times"));
}

bool experiment_stat(const struct study *study)
{
	const struct settings *settings = study->settings;
	struct trial trial = {};

	if (!check_counts(study))
		return false;
	VEC_EACH (path, &settings->operands) {
		struct subject subject = { .name = *path };

		if (!read_times(study, *path, &subject.samples[WALL]))
			return false;
		add_subject(study, &trial, subject);
		if (settings->paired &&
		    subject.samples[WALL].count != trial.subjects.items->samples[WALL].count)
			return diag_error(study->diag, IN_FILE(*path),
			                  "--paired needs as many times here as in %s",
			                  settings->operands.items[0]);
	}
	result_trial(study->result, &trial, "Runs", true);
	add_summaries(study, &trial);
	if (trial.subjects.count > 1)
		add_ratios(study, &trial, settings->paired);
	return true;
}
