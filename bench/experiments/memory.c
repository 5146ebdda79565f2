/* The memory that one process takes, and that many different programs take together. */
#include "experiments/experiments.h"
#include "experiments/tables.h"
#include "trace/space.h"

#include <math.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A randomly placed stack crosses a page boundary in some runs, so figures are means of several. */
enum { DEFAULT_RUNS = 20 };

enum { DIRTY, COPIED, ZEROED, PAGE_TABLES, PSS, RSS, FIGURES };
static const char *const figure_names[FIGURES] = {
	"dirty pages", "copy-on-write", "zero-fill", "page tables KiB", "PSS KiB", "RSS KiB",
};

struct usage {
	double figures[FIGURES];
	size_t runs;
};

static bool may_release_memory(uint64_t call)
{
#ifdef SYS_mmap
	if (call == SYS_mmap)
		return true;
#endif
	return call == SYS_munmap || call == SYS_brk || call == SYS_madvise || call == SYS_mremap;
}

/* Runs to the last moment. DIRTY is the most held at once; the faults count pages since freed. */
static bool follow(struct tracee *tracee, double *figures)
{
	for (enum event event; !tracee_is_leaving(tracee, event = tracee_next(tracee));) {
		if (event == AT_FAILURE)
			return false;
		if (event != AT_CALL || !may_release_memory(tracee->call.entry.nr))
			continue;
		struct region *lasting = tracee->region;
		tracee->region = region_new();
		struct dirt before = space_dirt(tracee);
		event = tracee_next(tracee);
		struct dirt after = space_dirt(tracee);
		region_free(tracee->region);
		tracee->region = lasting;
		if (event == AT_FAILURE)
			return false;
		figures[DIRTY] = fmax(figures[DIRTY], before.copied + before.zeroed);
		figures[COPIED] += fmax(0, before.copied - after.copied);
		figures[ZEROED] += fmax(0, before.zeroed - after.zeroed);
	}
	return true;
}

static void take_stock(const struct tracee *tracee, double *figures)
{
	const char *rollup = tracee_proc_file(tracee, "smaps_rollup", nullptr);
	struct dirt dirt = space_dirt(tracee);

	figures[DIRTY] = fmax(figures[DIRTY], dirt.copied + dirt.zeroed);
	figures[COPIED] += dirt.copied;
	figures[ZEROED] += dirt.zeroed;
	figures[PAGE_TABLES] = space_field(tracee_proc_file(tracee, "status", nullptr), "VmPTE");
	figures[PSS] = space_field(rollup, "Pss");
	figures[RSS] = space_field(rollup, "Rss");
}

static void add_usage(struct usage *sum, const struct usage *more)
{
	for (int figure = 0; figure < FIGURES; figure++)
		sum->figures[figure] += more->figures[figure];
	sum->runs += more->runs;
}

static bool measure(const struct study *study, const struct subject *subject, struct usage *sum)
{
	long runs = study->settings->timing.rounds;
	bool ok = true;

	for (long run = 0; ok && run < (runs == AUTOMATIC ? DEFAULT_RUNS : runs); run++) {
		struct region *region = region_new();
		struct tracee *tracee =
			tracee_start(region, study->diag, subject, study_timeout(study));
		struct usage usage = { .runs = 1 };

		ok = tracee && tracee_exec(tracee) && follow(tracee, usage.figures);
		if (ok)
			take_stock(tracee, usage.figures);
		ok = ok && tracee_finish(tracee);
		add_usage(sum, &usage);
		region_free(region);
	}
	return ok;
}

static void put_usage(struct table *table, const struct usage *usage)
{
	for (int figure = 0; figure < FIGURES; figure++)
		table_number(table, figure_names[figure], 1, usage->figures[figure] / usage->runs);
}

static bool study_group(const struct lineup *lineup, const struct command_list *commands,
                        const char *id, const char *what)
{
	const struct study *study = lineup->study;
	struct region *region = study->region;

	if (!commands->count)
		return true;
	const struct build_list *builds = lineup_builds_for(lineup, commands->items);
	struct usage *sums = REGION_ARRAY(region, struct usage, builds->count);
	struct table summary =
		table_new(study->result, region_printf(region, "%s.memory", id),
	                  region_printf(region, "%s: mean for one process alone", what));
	struct table dirty = table_new(study->result, region_printf(region, "%s.dirty", id),
	                               region_printf(region, "%s: most private dirty pages", what));
	struct table details =
		table_new(study->result, region_printf(region, "%s.memory-details", id),
	                  region_printf(region, "%s: every process", what));
	table_is_detail(&details);

	VEC_EACH (command, commands) {
		diag_progress(study->diag, command - commands->items, commands->count,
		              command->label);
		table_row(&dirty);
		table_text(&dirty, "command", command->label);
		VEC_EACH (build, builds) {
			struct usage usage = {};
			struct subject subject;

			if (!lineup_subject(lineup, build, command, &subject))
				continue;
			if (!measure(study, &subject, &usage))
				return false;
			add_usage(&sums[build - builds->items], &usage);
			table_number(&dirty, build->name, 1, usage.figures[DIRTY] / usage.runs);
			table_row(&details);
			table_text(&details, "command", command->label);
			table_text(&details, "build", build->name);
			put_usage(&details, &usage);
		}
	}
	VEC_EACH (build, builds) {
		table_row(&summary);
		table_text(&summary, "build", build->name);
		put_usage(&summary, &sums[build - builds->items]);
	}
	return true;
}

/* Holds a process of each command at its last moment, and adds up what they take together. */
static bool add_resident(const struct lineup *lineup, const struct build *build,
                         const struct command_list *commands, struct table *table)
{
	const struct study *study = lineup->study;
	struct region *region = region_new();
	VEC(struct tracee *) held = {};
	struct usage total = {};
	bool ok = true;

	VEC_EACH (command, commands) {
		struct subject *subject = REGION_NEW(region, struct subject);

		if (!ok || !lineup_subject(lineup, build, command, subject))
			continue;
		struct tracee *tracee =
			tracee_start(region, study->diag, subject, study_timeout(study));
		ok = tracee && tracee_exec(tracee) && tracee_run_until_leaving(tracee);
		VEC_PUSH(region, &held, tracee);
	}
	for (size_t i = 0; ok && i < held.count; i++) {
		struct usage usage = { .runs = 1 };

		take_stock(held.items[i], usage.figures);
		add_usage(&total, &usage);
	}
	for (size_t i = 0; ok && i < held.count; i++)
		ok = tracee_finish(held.items[i]);
	region_free(region);

	double private_kib = total.figures[DIRTY] * sysconf(_SC_PAGESIZE) / 1024;
	table_row(table);
	table_text(table, "build", build->name);
	table_number(table, "processes", 0, total.runs);
	table_part(table, "dirty KiB", 0, private_kib);
	table_part(table, "file pages KiB", 0, total.figures[PSS] - private_kib);
	table_part(table, "page tables KiB", 0, total.figures[PAGE_TABLES]);
	table_number(table, "total KiB", 0, total.figures[PSS] + total.figures[PAGE_TABLES]);
	return ok;
}

static bool study_resident(const struct lineup *lineup, const struct command_list *commands,
                           const char *id, const char *title)
{
	if (!commands->count)
		return true;
	struct table table = table_new(lineup->study->result, id, title);
	VEC_EACH (build, lineup_builds_for(lineup, commands->items))
		if (!add_resident(lineup, build, commands, &table))
			return false;
	return true;
}

bool experiment_memory(const struct study *study)
{
	const char *const *builds = LIST_OF("crunched", "no-arena", "classic", "static", "dynamic");

	if (!study_can_trace(study))
		return true;
	struct lineup *lineup = lineup_open(study, nullptr);
	if (!lineup || !lineup_make_all(lineup, builds).count ||
	    !study_group(lineup, &lineup->commands, COMMANDS, "Commands") ||
	    !study_group(lineup, &lineup->rest, TO_MAIN, "Up to main") ||
	    !study_resident(lineup, &lineup->commands, COMMANDS ".resident",
	                    "All the commands resident at once, each as it ends"))
		return false;
	return study->settings->no_main ||
	       ((lineup->stopped.count || lineup_make(lineup, builds, true)) &&
	        study_resident(lineup, &lineup->programs, TO_MAIN ".resident",
	                       "Every program resident at once, each at main"));
}
