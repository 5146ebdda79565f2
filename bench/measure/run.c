/* Starts the runner, and reads the samples that it prints. */
#include "base/file.h"
#include "base/process.h"
#include "measure/lines.h"
#include "measure/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct run_reader {
	struct region *region;
	struct diag *diag;
	struct trial *trial;
	struct lines lines;
	bool learns_plan; /* the trial starts empty */
	size_t planned, runs;
	bool ended;
};

static bool take_numbers(const char *text, double *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char *end;

		numbers[i] = strtod(text, &end);
		if (end == text || !isfinite(numbers[i]) || numbers[i] < 0)
			return false;
		text = end;
	}
	return !text[strspn(text, " \t")];
}

static bool take_run(struct run_reader *reader, const char *text)
{
	double numbers[1 + METRIC_COUNT];
	size_t subjects = reader->trial->subjects.count;

	if (!take_numbers(text, numbers, COUNT_OF(numbers)) || numbers[0] >= subjects ||
	    numbers[1 + WALL] == 0)
		return false;
	struct subject *subject = &reader->trial->subjects.items[(size_t)numbers[0]];
	for (int metric = 0; metric < METRIC_COUNT; metric++)
		VEC_PUSH(reader->region, &subject->samples[metric], numbers[1 + metric]);
	if (++reader->runs % (subjects * (reader->planned / 100 + 1)) == 0 && !reader->learns_plan)
		diag_progress(reader->diag, reader->runs / subjects, reader->planned, "rounds");
	return true;
}

static bool take_count(struct run_reader *reader, const char *text)
{
	struct trial *trial = reader->trial;
	double numbers[3];

	if (!take_numbers(text, numbers, COUNT_OF(numbers)) ||
	    numbers[0] >= trial->subjects.count || numbers[1] >= MAX_COUNTERS)
		return false;
	struct subject *subject = &trial->subjects.items[(size_t)numbers[0]];
	VEC_PUSH(reader->region, &subject->counts[(size_t)numbers[1]], numbers[2]);
	return true;
}

static void take_plan(struct run_reader *reader, const char *key, const char *value)
{
	struct trial *trial = reader->trial;
	struct subject *last =
		trial->subjects.count ? &trial->subjects.items[trial->subjects.count - 1] : nullptr;

	if (strcmp(key, "subject") == 0)
		VEC_PUSH(reader->region, &trial->subjects, (struct subject){ .name = value });
	else if (strcmp(key, "seed") == 0)
		trial->timing.seed = strtol(value, nullptr, 10);
	else if (strcmp(key, "context") == 0)
		trial->context = value;
	else if (strcmp(key, "counter") == 0 && trial->timing.counters.count < MAX_COUNTERS)
		words_add(reader->region, &trial->timing.counters, value);
	else if (last && strcmp(key, "group") == 0)
		last->group = value;
	else if (last && strcmp(key, "name") == 0)
		last->name = value;
	else if (last && strcmp(key, "build") == 0)
		last->build = value;
}

static bool take_line(struct run_reader *reader, char *key)
{
	struct region *region = reader->region;
	const char *value = plan_split(key);

	if (strcmp(key, "run") == 0)
		return take_run(reader, value);
	if (strcmp(key, "count") == 0)
		return take_count(reader, value);
	if (strcmp(key, "planned") == 0)
		reader->planned = strtoul(value, nullptr, 10) % (MAX_ROUNDS + 1);
	else if (strcmp(key, "end") == 0)
		reader->ended = true;
	else if (strcmp(key, "fact") == 0)
		words_add(region, &reader->trial->facts, region_strdup(region, value));
	else if (strcmp(key, "note") == 0)
		words_add(region, &reader->trial->notes, region_strdup(region, value));
	else if (reader->learns_plan)
		take_plan(reader, key, region_strdup(region, value));
	return true;
}

static bool take_lines(struct run_reader *reader)
{
	for (char *line; (line = lines_next(reader->region, &reader->lines));)
		if (!take_line(reader, line))
			return diag_error(reader->diag, reader->lines.place,
			                  "the sample is damaged");
	return lines_ended_well(reader->diag, &reader->lines);
}

static bool check_whole(const struct run_reader *reader)
{
	bool whole = reader->ended && reader->runs;

	VEC_EACH (subject, &reader->trial->subjects)
		whole &= subject->samples[WALL].count == reader->planned;
	return whole || diag_error(reader->diag, IN_FILE(reader->lines.place.file),
	                           "samples are missing: the runner did not finish");
}

bool trial_read(struct region *region, struct diag *diag, struct trial *trial, const char *path)
{
	struct run_reader reader = { region, diag, trial, .learns_plan = true };

	if (!lines_open(region, diag, &reader.lines, path))
		return false;
	const char *header = lines_next(region, &reader.lines);
	if (!header || strcmp(header, SAMPLES_HEADER) != 0)
		return diag_error(diag, IN_FILE(path),
		                  "not a runner's samples, which start with '%s'", SAMPLES_HEADER);
	return take_lines(&reader) && check_whole(&reader);
}

/* The runner reads the plan on stdin, and prints samples to the pipe and failures to errors. */
static pid_t start_runner(const char *runner, int plan, int pipe, int errors)
{
	const char *argv[] = { runner, "/proc/self/fd/0", nullptr };
	posix_spawn_file_actions_t actions;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, plan, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, pipe, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
	errno = posix_spawn(&pid, runner, &actions, nullptr, (char **)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return errno ? -1 : pid;
}

static void report_failure(struct region *region, struct diag *diag, int errors, int status)
{
	char *rest = file_read(region, region_printf(region, "/proc/self/fd/%d", errors), 1 << 16,
	                       nullptr);
	const char *first = rest ? strstr(strsep(&rest, "\n"), ": ") : nullptr;

	if (!first) {
		diag_error(diag, NOWHERE, "the runner ended with status %d", status);
		return;
	}
	diag_error(diag, NOWHERE, "%s", first + 2);
	if (rest)
		diag_note(diag, "%s", rest);
	if (strstr(first, strerror(ENOEXEC)))
		diag_note(diag, "to time programs built for another machine, see 'crunchbench "
		                "export --help'");
	if (strstr(first, "exited with status"))
		diag_note(diag, "if that status is expected, give it with --status");
}

bool trial_run(struct region *region, struct diag *diag, struct trial *trial)
{
	const char *runner = region_printf(region, "%s/../" BENCH_RUNNER, path_of_tools(region));
	struct run_reader reader = { region, diag, trial, .lines.place = IN_FILE(runner) };
	FILE *plan = fdopen(memfd_create("plan", MFD_CLOEXEC), "w");
	int errors = memfd_create("errors", MFD_CLOEXEC), ends[2];

	if (!plan || errors < 0 || pipe2(ends, O_CLOEXEC) != 0 ||
	    !(reader.lines.stream = fdopen(ends[0], "r"))) {
		diag_error(diag, NOWHERE, "cannot set up the runner: %m");
		if (plan)
			fclose(plan);
		return false;
	}
	plan_print(region, trial, plan);
	fflush(plan);
	diag_progress(diag, 0, 0, "warming up");
	pid_t pid = start_runner(runner, fileno(plan), ends[1], errors);
	bool ok = pid > 0 || diag_error(diag, IN_FILE(runner), "cannot start: %m");
	fclose(plan);
	close(ends[1]);

	ok = ok && take_lines(&reader);
	fclose(reader.lines.stream);
	int status = pid > 0 ? process_wait(pid) : 0;
	diag_progress_end(diag);
	if (ok && status != 0)
		report_failure(region, diag, errors, status);
	close(errors);
	return ok && status == 0 && check_whole(&reader);
}
