/*
 * A plan tells the runner what to time. It is text, a "KEY VALUE" to a line, in which \n and \\
 * stand for a newline and a backslash. The first line is PLAN_HEADER; the keys are named below.
 * Other keys are for whoever analyses the samples.
 *
 * The runner prints SAMPLES_HEADER, the rest of the plan, and then lines of these forms:
 *
 *   fact NAME=TEXT             about the machine
 *   note TEXT                  what could not be done
 *   planned ROUNDS
 *   run SUBJECT WALL USER SYSTEM MINOR MAJOR PEAK READ     in us, faults and KiB
 *   count SUBJECT COUNTER VALUE
 *   end
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define PLAN_HEADER "crunchbench-plan 1"
#define SAMPLES_HEADER "crunchbench-samples 1"

enum { ANY_STATUS = -1, AUTOMATIC = -1, NO_CPU = -2, MAX_ROUNDS = 10000000 };

/* Always ends with NULL. */
struct plan_list {
	char **items;
	size_t count;
};

/* "exec PATH" or, untimed, "prepare PATH"; then an "arg" for each word. */
struct plan_step {
	char *path;
	struct plan_list argv;
	bool timed;
	struct plan_step *next;
};

/* "subject LABEL" starts one. A run of it is all of its steps, added up. */
struct plan_subject {
	char *label, *folder, *cgroup;
	long status;
	struct plan_list env, evict;
	struct plan_step *steps;
};

struct run_plan {
	long rounds, least, most; /* AUTOMATIC rounds fill the seconds, within these bounds */
	long warmup, seed, cpu;
	double seconds, timeout;
	struct plan_list counter;
	struct plan_subject *subjects;
	size_t count;
};

/* Reads a plan and copies it to echo. The prefix goes before each command. Exits on an error. */
void plan_read(struct run_plan *plan, const char *path, char **prefix, FILE *echo);
void plan_list_add(struct plan_list *list, char *item);

/* Cuts a line after its key, and returns the value with its escapes undone. */
static inline char *plan_split(char *line)
{
	char *value = line;

	while (*value && *value != ' ')
		value++;
	if (*value)
		*value++ = '\0';
	char *out = value;
	for (const char *in = value; *in; in++) {
		if (*in == '\\' && in[1])
			*out++ = *++in == 'n' ? '\n' : *in;
		else
			*out++ = *in;
	}
	*out = '\0';
	return value;
}
