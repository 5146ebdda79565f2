/* The time and the system calls from execve to main, traced in the stopped builds. */
#include "experiments/experiments.h"
#include "experiments/lineup.h"
#include "trace/control.h"
#include "trace/space.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>

enum phase { KERNEL, LIBRARIES, LIBC, PHASES };
static const char *const phase_names[PHASES] = { "kernel exec", "libraries", "libc set-up" };
enum { LEAST_RUNS = 5, MOST_RUNS = 200 };

/* One run. Times have the cost of the tracer's stops taken off. */
struct course {
	double us[PHASES], tracing_us;
	struct words calls[PHASES];
	bool undivided; /* the libraries could not be told from libc */
};

/* What a program of one build took in each run. */
struct phase_record {
	struct samples us[PHASES], tracing_us;
	struct course last;
};

static const char *call_name(struct region *region, uint64_t number)
{
#define CALL(name)                                                                                 \
	{                                                                                          \
		SYS_##name, #name                                                                  \
	}
	static const struct {
		uint64_t number;
		const char *name;
	} calls[] = {
		CALL(brk),
		CALL(close),
		CALL(faccessat),
		CALL(fcntl),
		CALL(futex),
		CALL(getrandom),
		CALL(madvise),
		CALL(mprotect),
		CALL(munmap),
		CALL(openat),
		CALL(pread64),
		CALL(prlimit64),
		CALL(read),
		CALL(readlinkat),
		CALL(rseq),
		CALL(rt_sigaction),
		CALL(rt_sigprocmask),
		CALL(set_robust_list),
		CALL(set_tid_address),
		CALL(uname),
#ifdef SYS_newfstatat
		CALL(mmap),
		CALL(newfstatat),
		CALL(fstat),
#endif
#ifdef __x86_64__
		CALL(access),
		CALL(arch_prctl),
		CALL(open),
		CALL(readlink),
#endif
	};

	for (size_t i = 0; i < COUNT_OF(calls); i++)
		if (calls[i].number == number)
			return calls[i].name;
	return region_printf(region, "call-%llu", (unsigned long long)number);
}

static void charge(struct course *course, enum phase phase, const struct tracee *tracee, int stops)
{
	course->us[phase] += tracee->ran_us - stops * tracee->stop_us;
	course->tracing_us += stops * tracee->stop_us;
}

/* A stopped build's exit is its main. A dynamic program's own entry point ends the loading. */
static bool follow(struct region *region, struct tracee *tracee, struct course *course)
{
	struct breakpoint entry = {};
	enum phase phase = LIBC;

	if (!tracee_exec(tracee))
		return false;
	charge(course, KERNEL, tracee, 2);
	if (space_entry(tracee) != tracee->call.instruction_pointer) {
		course->undivided = !control_is_possible(tracee);
		if (!course->undivided) {
			entry = control_set_breakpoint(tracee, space_entry(tracee));
			phase = LIBRARIES;
		}
	}
	for (enum event event; (event = tracee_next(tracee)) != AT_FAILURE;) {
		charge(course, phase, tracee, 1);
		if (tracee_is_leaving(tracee, event) ||
		    (event == AT_CALL && tracee->call.entry.nr == SYS_exit_group))
			return tracee_finish(tracee);
		if (event == AT_CALL)
			words_add(region, &course->calls[phase],
			          call_name(region, tracee->call.entry.nr));
		if (event == AT_TRAP) {
			control_remove_breakpoint(tracee, entry);
			phase = LIBC;
		}
	}
	return false;
}

static bool trace_once(const struct study *study, const struct subject *subject,
                       struct phase_record *record, struct samples *stop_us)
{
	struct region *scratch = region_new();
	struct tracee *tracee = tracee_start(scratch, study->diag, subject, study_timeout(study));

	record->last = (struct course){};
	bool ok = tracee && follow(study->region, tracee, &record->last);
	for (int phase = 0; ok && phase < PHASES; phase++)
		VEC_PUSH(study->region, &record->us[phase], record->last.us[phase]);
	VEC_PUSH(study->region, &record->tracing_us, record->last.tracing_us);
	VEC_PUSH(study->region, stop_us, ok ? tracee->stop_us : 0);
	region_free(scratch);
	return ok;
}

/* Adds a row of the means over the programs of one build, or of one program if name is given. */
static void add_row(const struct study *study, struct table *table, const struct trial *trial,
                    const struct phase_record *records, const char *build, const char *name)
{
	double us[PHASES] = {}, calls[PHASES] = {}, tracing = 0, untraced = 0, count = 0;

	VEC_EACH (subject, &trial->subjects) {
		const struct phase_record *record = &records[subject - trial->subjects.items];

		if (subject->build != build || (name && subject->name != name))
			continue;
		for (int phase = 0; phase < PHASES; phase++) {
			us[phase] += fmax(0, stats_median(&record->us[phase]));
			calls[phase] += record->last.calls[phase].count;
		}
		if (record->last.undivided)
			us[LIBRARIES] = calls[LIBRARIES] = NAN;
		tracing += stats_median(&record->tracing_us);
		untraced += stats_median(&subject->samples[WALL]);
		count++;
	}
	table_row(table);
	table_text(table, "build", build);
	if (name)
		table_text(table, "program", name);
	for (int phase = 0; phase < PHASES; phase++)
		table_part(table, phase_names[phase], 1, us[phase] / count);
	for (int phase = LIBRARIES; phase < PHASES; phase++)
		table_number(
			table,
			region_printf(study->region, "%s calls", phase == LIBC ? "libc" : "loader"),
			1, calls[phase] / count);
	table_number(table, "tracing", 1, tracing / count);
	table_number(table, "untraced, with fork and exit", 1, untraced / count);
}

static void add_tables(const struct lineup *lineup, const struct trial *trial,
                       const struct phase_record *records)
{
	const struct study *study = lineup->study;
	struct table summary = table_new(study->result, "phases",
	                                 "Microseconds from execve to main: mean of the programs");
	struct table calls = table_new(study->result, "calls",
	                               region_printf(study->region, "The calls of %s before main",
	                                             trial->subjects.items->name));
	struct table details = table_new(study->result, "phase-details", "Each program's phases");

	table_is_detail(&details);
	VEC_EACH (build, &lineup->stopped)
		add_row(study, &summary, trial, records, build->name, nullptr);
	VEC_EACH (subject, &trial->subjects) {
		const struct course *course = &records[subject - trial->subjects.items].last;

		add_row(study, &details, trial, records, subject->build, subject->name);
		for (int phase = LIBRARIES; phase < PHASES; phase++) {
			if (subject->name != trial->subjects.items->name ||
			    !course->calls[phase].count)
				continue;
			table_row(&calls);
			table_text(&calls, "build", subject->build);
			table_text(&calls, "phase", phase_names[phase]);
			table_text(&calls, "calls",
			           words_join(study->region, &course->calls[phase], " "));
		}
	}
}

/* Waking a tracer on another processor would cost far more than the phases do. */
static void stay_on_one_processor(long cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu >= 0 ? cpu : sched_getcpu(), &set);
	if (cpu != NO_CPU)
		sched_setaffinity(0, sizeof(set), &set);
}

bool experiment_phases(const struct study *study)
{
	struct trial trial = study_trial(study, 1, LEAST_RUNS, MOST_RUNS);
	struct samples stop_us = {};

	if (!study_can_trace(study))
		return true;
	struct lineup *lineup = lineup_open(study, nullptr);
	if (!lineup || !lineup_make(lineup, USUAL_BUILDS, true))
		return false;
	lineup_add_subjects(lineup, &lineup->programs, &trial);
	if (!trial_run(study->region, study->diag, &trial))
		return false;

	struct phase_record *records =
		REGION_ARRAY(study->region, struct phase_record, trial.subjects.count);
	size_t rounds = trial.subjects.items->samples[WALL].count;
	stay_on_one_processor(trial.timing.cpu);
	for (size_t round = 0; round < rounds; round++) {
		diag_progress(study->diag, round, rounds, "traced rounds");
		for (size_t i = 0; i < trial.subjects.count; i++)
			if (!trace_once(study, &trial.subjects.items[i], &records[i], &stop_us))
				return false;
	}
	add_tables(lineup, &trial, records);
	result_note(study->result,
	            "Each stop of the tracer cost %.1f us, measured on calls that do nothing. That "
	            "overhead, the column 'tracing', has been taken off the phases.",
	            stats_median(&stop_us));
	result_trial(study->result, &trial, "Untraced runs up to main", false);
	return true;
}
