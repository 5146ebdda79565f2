/* Each build's shell running each build's small commands in a loop, and forking with no exec. */
#include "experiments/experiments.h"
#include "experiments/lineup.h"
#include "trace/space.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_LOOPS = 1000, LEAST_ROUNDS = 3, MOST_ROUNDS = 30 };
static const double SECONDS = 10;

static const char *const loop_commands[] = { "echo -n", "rm -f /nonesuch", "true" };
#define FORK "fork alone"
#define EMPTY "empty loop"

struct loops {
	const struct lineup *lineup;
	struct trial trial;
	long count;
};

static bool subject_of(const struct lineup *lineup, const struct build *build, const char *text,
                       struct subject *subject)
{
	struct bench_command command = { text, words_split(lineup->study->region, text), false };

	return lineup_subject(lineup, build, &command, subject);
}

static const char *pairing(const struct loops *loops, const struct build *shell,
                           const struct build *build)
{
	return region_printf(loops->lineup->study->region, "%s sh%s%s", shell->name,
	                     build ? ", " : "", build ? build->name : "");
}

/* The loop's body gets the command as "$@": a path, so never one of the shell's built-ins. */
static void add_loop(struct loops *loops, const struct build *shell, const struct build *build,
                     const char *name, const char *body)
{
	struct region *region = loops->lineup->study->region;
	struct subject loop, inner = {};

	if (!subject_of(loops->lineup, shell, "sh -c", &loop) ||
	    (build && !subject_of(loops->lineup, build, name, &inner)))
		return;
	struct words *argv = &loop.steps.items->argv;
	WORDS_ADD(region, argv,
	          region_printf(region,
	                        "i=0; while [ $i -lt %ld ]; do %s || exit; i=$((i + 1)); done",
	                        loops->count, body),
	          "sh");
	if (build)
		words_add_all(region, argv, &inner.steps.items->argv);
	loop.name = name;
	loop.build = pairing(loops, shell, build);
	VEC_PUSH(region, &loops->trial.subjects, loop);
}

static double median_of(const struct loops *loops, const char *name, const struct build *shell,
                        const struct build *build, enum metric metric)
{
	const struct subject *subject =
		trial_find(&loops->trial, COMMANDS, name, pairing(loops, shell, build));

	return subject ? stats_median(&subject->samples[metric]) : NAN;
}

static void add_matrix(const struct loops *loops, enum metric metric, const char *kind)
{
	const struct study *study = loops->lineup->study;
	struct table table = table_new(
		study->result, region_printf(study->region, "shell.%s", kind),
		region_printf(study->region,
	                      "Milliseconds of %s time for %ld runs, by the command's build", kind,
	                      loops->count));

	for (size_t i = 0; i < COUNT_OF(loop_commands); i++) {
		VEC_EACH (shell, &loops->lineup->real) {
			bool started = false;

			VEC_EACH (build, &loops->lineup->real) {
				double us =
					median_of(loops, loop_commands[i], shell, build, metric);

				if (isnan(us))
					continue;
				if (!started)
					table_row(&table);
				started = true;
				table_text(&table, "command", loop_commands[i]);
				table_text(&table, "shell", shell->name);
				table_number(&table, build->name, 1, us / 1e3);
			}
		}
	}
}

static bool add_size(const struct study *study, const struct subject *idle, struct table *table)
{
	struct tracee *tracee =
		tracee_start(study->region, study->diag, idle, study_timeout(study));

	if (!tracee || !tracee_exec(tracee) || !tracee_run_until_leaving(tracee))
		return false;
	table_number(table, "VSZ KiB", 0,
	             space_field(tracee_proc_file(tracee, "status", nullptr), "VmSize"));
	table_number(table, "RSS KiB", 0,
	             space_field(tracee_proc_file(tracee, "smaps_rollup", nullptr), "Rss"));
	return tracee_finish(tracee);
}

static bool add_forks(const struct loops *loops)
{
	const struct study *study = loops->lineup->study;
	struct table table = table_new(study->result, "shell.fork",
	                               "A subshell that only exits, less the empty loop");
	bool sized = study_can_trace(study);

	VEC_EACH (shell, &loops->lineup->real) {
		struct subject idle;

		if (!subject_of(loops->lineup, shell, "sh -c :", &idle))
			continue;
		table_row(&table);
		table_text(&table, "shell", shell->name);
		for (int i = 0; i < 2; i++) {
			enum metric metric = i ? MINOR_FAULTS : WALL;
			double more = median_of(loops, FORK, shell, nullptr, metric) -
			              median_of(loops, EMPTY, shell, nullptr, metric);

			table_number(&table, i ? "faults" : "us per fork", 1, more / loops->count);
		}
		if (sized && !add_size(study, &idle, &table))
			return false;
	}
	return true;
}

bool experiment_shell(const struct study *study)
{
	struct lineup *lineup = lineup_open(study, nullptr);
	struct loops loops = { lineup, study_trial(study, SECONDS, LEAST_ROUNDS, MOST_ROUNDS),
		               study->settings->loops ? study->settings->loops : DEFAULT_LOOPS };

	if (!lineup || !lineup_make(lineup, USUAL_BUILDS, false))
		return false;
	VEC_EACH (shell, &lineup->real) {
		for (size_t i = 0; i < COUNT_OF(loop_commands); i++)
			VEC_EACH (build, &lineup->real)
				add_loop(&loops, shell, build, loop_commands[i], "\"$@\"");
		add_loop(&loops, shell, nullptr, FORK, "(exit 0)");
		add_loop(&loops, shell, nullptr, EMPTY, ":");
	}
	if (!loops.trial.subjects.count) {
		diag_error(study->diag, IN_FILE(lineup->job.config->path),
		           "no program has the name sh");
		diag_note(study->diag, "to give a shell that name: ln dash sh");
		return false;
	}
	if (!trial_run(study->region, study->diag, &loops.trial))
		return false;
	for (size_t i = 0; i < COUNT_OF(loop_commands); i++)
		if (!build_find(lineup->real.items,
		                words_split(study->region, loop_commands[i]).items[0]))
			result_note(study->result, "'%s' is skipped: the config lacks it.",
			            loop_commands[i]);
	add_matrix(&loops, WALL, "real");
	add_matrix(&loops, USER, "user");
	add_matrix(&loops, SYSTEM, "system");
	result_trial(study->result, &loops.trial, "Runs of the loops", false);
	return add_forks(&loops);
}
