/* Programs that do ever more before exiting, so that each step's cost stands alone. */
#include "experiments/experiments.h"
#include "experiments/tables.h"

enum { LEAST_ROUNDS = 30, MOST_ROUNDS = 5000 };
static const double SECONDS = 3;

enum { EXIT_ONLY, PADDED, NULL_STATIC, NULL_DYNAMIC, OURS, RUNGS };

static const struct {
	const char *name, *adds;
	int over;
} rungs[RUNGS] = {
	{ "exit only", "the kernel: fork, exec and exit", EXIT_ONLY },
	{ "exit only, padded", "the size of the crunched file", EXIT_ONLY },
	{ "null C, static", "libc start-up", EXIT_ONLY },
	{ "null C, dynamic", "dynamic linking", NULL_STATIC },
	{ "crunched", "crunching, beside the static null program", NULL_STATIC },
};

/* true, or failing that the first program as far as main. */
static bool choose_ours(struct lineup *lineup, struct subject *subject)
{
	struct bench_command command = { .label = "true" };
	const struct study *study = lineup->study;

	words_add(study->region, &command.argv, "true");
	if (!lineup_make(lineup, LIST_OF("crunched"), false))
		return false;
	if (!lineup_subject(lineup, lineup->real.items, &command, subject)) {
		if (!lineup_make(lineup, LIST_OF("crunched"), true))
			return false;
		if (!lineup_subject(lineup, lineup->stopped.items, lineup->programs.items, subject))
			return diag_error(study->diag, IN_FILE(lineup->job.config->path),
			                  "the ladder needs the program true");
		subject->name = region_printf(study->region, "%s, to main", subject->name);
	}
	subject->name = region_printf(study->region, "%s %s", rungs[OURS].name, subject->name);
	subject->build = subject->group = nullptr;
	return true;
}

static bool add_rungs(const struct lineup *lineup, struct trial *trial, const char **files)
{
	const struct maker *maker = &lineup->maker;
	struct footprint size = {};
	struct words padding = {};

	footprint_add(&size, files[OURS] = lineup->real.items->box);
	WORDS_ADD(maker->region, &padding, "-Wl,--no-gc-sections",
	          region_printf(maker->region, "-DTEXT=%.0f", size.text),
	          region_printf(maker->region, "-DDATA=%.0f", size.data),
	          region_printf(maker->region, "-DBSS=%.0f", size.bss));
	files[EXIT_ONLY] = lineup_floor(lineup, "exit", &(struct words){});
	files[PADDED] = lineup_floor(lineup, "padded", &padding);
	files[NULL_STATIC] = maker_compile(maker, maker_path(maker, "parts", "null-static"),
	                                   LIST_OF("null.c"), LIST_OF("-static"));
	files[NULL_DYNAMIC] = maker_compile(maker, maker_path(maker, "parts", "null-dynamic"),
	                                    LIST_OF("null.c"), LIST_OF("-no-pie"));
	for (int rung = 0; rung < OURS; rung++)
		if (!lineup_add_program(lineup, trial, files[rung],
		                        &(struct subject){ .name = rungs[rung].name }))
			return false;
	return true;
}

bool experiment_ladder(const struct study *study)
{
	struct trial trial = study_trial(study, SECONDS, LEAST_ROUNDS, MOST_ROUNDS);
	struct lineup *lineup = lineup_open(study, nullptr);
	const char *files[RUNGS];
	struct subject ours;

	if (!lineup || !choose_ours(lineup, &ours) || !add_rungs(lineup, &trial, files))
		return false;
	VEC_PUSH(study->region, &trial.subjects, ours);
	if (!trial_run(study->region, study->diag, &trial))
		return false;

	result_trial(study->result, &trial, "Runs of the ladder", true);
	study_state_confidence(study);
	struct table table = table_new(study->result, "ladder", "The start-up ladder");
	for (int rung = 0; rung < RUNGS; rung++) {
		const struct subject *subject = &trial.subjects.items[rung];
		const struct samples *times = &subject->samples[WALL];
		struct samples steps = {};
		struct footprint size = {};

		for (size_t round = 0; round < times->count; round++) {
			double below =
				trial.subjects.items[rungs[rung].over].samples[WALL].items[round];

			VEC_PUSH(study->region, &steps, times->items[round] - (rung ? below : 0));
		}
		struct estimate step = stats_median_interval(&steps, study->settings->confidence);
		footprint_add(&size, files[rung]);
		table_row(&table);
		table_text(&table, "program", subject->name);
		table_part(&table, "us", 1, stats_median(times));
		table_number(&table, "faults", 0, stats_median(&subject->samples[MINOR_FAULTS]));
		table_number(&table, "bytes", 0, size.file);
		study_add_counters(&table, &trial, subject);
		table_number(&table, "step us", 1, step.value);
		table_number(&table, "low", 1, step.low);
		table_number(&table, "high", 1, step.high);
		table_text(&table, "the step is the cost of", rungs[rung].adds);
	}
	return true;
}
