/* The whole system's memory and faults, second by second, while the user runs something else. */
#include "base/file.h"
#include "experiments/experiments.h"
#include "trace/space.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const struct {
	const char *heading, *file, *field;
} columns[] = {
	{ "free pages", "/proc/vmstat", "nr_free_pages" },
	{ "anonymous", "/proc/vmstat", "nr_anon_pages" },
	{ "file pages", "/proc/vmstat", "nr_file_pages" },
	{ "page tables", "/proc/vmstat", "nr_page_table_pages" },
	{ "faults", "/proc/vmstat", "pgfault" },
	{ "major faults", "/proc/vmstat", "pgmajfault" },
	{ "forks", "/proc/stat", "processes" },
};

static bool read_columns(struct diag *diag, double *values)
{
	struct region *region = region_new();
	const char *text = "";

	for (size_t i = 0; text && i < COUNT_OF(columns); i++) {
		if (i == 0 || strcmp(columns[i].file, columns[i - 1].file) != 0)
			text = file_read(region, columns[i].file, SIZE_MAX, nullptr);
		if (text)
			values[i] = space_field(text, columns[i].field);
		else
			diag_error(diag, IN_FILE(columns[i].file), "cannot read: %m");
	}
	region_free(region);
	return text != nullptr;
}

bool experiment_watch(const struct study *study)
{
	long lines = study->settings->timing.rounds;
	double before[COUNT_OF(columns)], now[COUNT_OF(columns)];
	struct timespec next;

	if (!read_columns(study->diag, before))
		return false;
	printf("second");
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		printf(" %12s", columns[i].heading);
	putchar('\n');
	clock_gettime(CLOCK_MONOTONIC, &next);
	for (long line = 1; (lines == AUTOMATIC || line <= lines) && fflush(stdout) == 0; line++) {
		next.tv_sec++;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, nullptr);
		if (!read_columns(study->diag, now))
			return false;
		printf("%6ld", line);
		for (size_t i = 0; i < COUNT_OF(columns); i++)
			printf(" %+12.0f", now[i] - before[i]);
		putchar('\n');
		memcpy(before, now, sizeof(now));
	}
	return true;
}
