/* How long crunching takes once the objects are built, beside the classic method. */
#include "base/file.h"
#include "cli/passes.h"
#include "experiments/experiments.h"
#include "experiments/lineup.h"
#include "target/runner/host.h"

enum { DEFAULT_ROUNDS = 3 };
enum method { BY_CLASSIC, BY_CRUNCH, NO_OP, METHODS };
static const char *const method_names[METHODS] = { "ld -r, objcopy and link", "crunch",
	                                           "no-op rebuild" };

/* The no-op starts from the config, as crunchgen build does, and follows a crunch. */
static bool time_method(const struct lineup *lineup, enum method method, const char *folder,
                        struct samples *times)
{
	const struct study *study = lineup->study;
	struct region *region = region_new();
	struct job job = lineup->job;
	enum build_kind kind = method == BY_CLASSIC ? CLASSIC : CRUNCHED;
	struct build build = { .name = build_names[kind], .kind = kind };
	double start = host_clock();

	if (method == NO_OP) {
		job.config = config_read(region, study->diag, job.config->path);
		if (!job.config || !passes_capture(region, study->diag, &job))
			job.capture = nullptr;
	}
	struct maker maker = maker_new(region, study->diag, &job, folder);
	bool ok = job.capture && build_make(&maker, &build);
	if (ok && !build.problem)
		VEC_PUSH(study->region, times, host_clock() - start);
	region_free(region);
	return ok;
}

bool experiment_build_time(const struct study *study)
{
	long rounds = study->settings->timing.rounds;
	struct lineup *lineup = lineup_open(study, "");
	struct samples times[METHODS] = {};

	if (!lineup)
		return false;
	const char *folder = path_join(study->region, lineup->stage, "builds");
	for (long round = 0; round < (rounds == AUTOMATIC ? DEFAULT_ROUNDS : rounds); round++) {
		if (!file_remove_tree(study->diag, folder))
			return false;
		for (int method = 0; method < METHODS; method++)
			if (!time_method(lineup, method, folder, &times[method]))
				return false;
	}
	result_fact(study->result, "jobs", "%u", jobs_limit(lineup->maker.jobs));
	struct table table =
		table_new(study->result, "build-time", "From built objects to the binary");
	for (int method = 0; method < METHODS; method++) {
		struct summary summary = stats_summarise(&times[method]);

		table_row(&table);
		table_text(&table, "method", method_names[method]);
		table_number(&table, "N", 0, summary.count);
		table_part(&table, "median ms", 1, summary.median / 1e3);
		table_number(&table, "least ms", 1, summary.min / 1e3);
		table_number(&table, "most ms", 1, summary.max / 1e3);
		table_number(&table, "times faster", 2,
		             stats_median(&times[BY_CLASSIC]) / summary.median);
	}
	return true;
}
