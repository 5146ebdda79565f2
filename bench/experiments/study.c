#include "experiments/study.h"

#include "base/file.h"
#include "trace/tracee.h"

#include <string.h>

enum { DEFAULT_TIMEOUT = 600 };

struct trial study_trial(const struct study *study, double seconds, long least, long most)
{
	struct trial trial = { .timing = study->settings->timing };

	trial.timing.least = least;
	trial.timing.most = trial.timing.seconds ? MAX_ROUNDS : most;
	if (!trial.timing.seconds)
		trial.timing.seconds = seconds;
	trial.timing.timeout = study_timeout(study);
	return trial;
}

double study_timeout(const struct study *study)
{
	double timeout = study->settings->timing.timeout;

	return timeout == AUTOMATIC ? DEFAULT_TIMEOUT : timeout;
}

int study_status(const struct study *study, const char *name)
{
	const char *prefix = region_printf(study->region, "%s=", path_base(name));
	const char *general = "0", *own = nullptr;

	VEC_EACH (entry, &study->settings->statuses) {
		if (!strchr(*entry, '='))
			general = *entry;
		else if (text_after(*entry, prefix))
			own = text_after(*entry, prefix);
	}
	own = own ? own : general;
	return strcmp(own, "any") == 0 ? ANY_STATUS : atoi(own);
}

void study_add_counters(struct table *table, const struct trial *trial,
                        const struct subject *subject)
{
	for (size_t i = 0; i < trial->timing.counters.count; i++)
		if (subject->counts[i].count)
			table_number(table, trial->timing.counters.items[i], 0,
			             stats_median(&subject->counts[i]));
}

bool study_can_trace(const struct study *study)
{
	const char *obstacle = tracee_obstacle();

	if (obstacle)
		result_note(study->result, "What needs ptrace is skipped: %s.", obstacle);
	return !obstacle;
}

void study_state_confidence(const struct study *study)
{
	result_fact(study->result, "intervals", "low to high, at %g%% confidence",
	            study->settings->confidence * 100);
}

bool study_split(const struct study *study, const char *command, struct words *argv)
{
	bool closed;

	*argv = words_split_checked(study->region, command, &closed);
	if (!closed)
		return diag_error(study->diag, NOWHERE, "a quote is not closed in: %s", command);
	return argv->count || diag_error(study->diag, NOWHERE, "a command is empty");
}
