/*
 * A pool that runs processes in parallel and shows their progress. Under a make with a jobserver
 * it takes its slots from there. Otherwise it is a jobserver itself, so that the makes it starts
 * share its slots.
 */
#pragma once

#include "base/process.h"

struct jobs;

struct task {
	struct process process; /* give it a log, or outputs will mix */
	struct place place;
	const char *what; /* "compiling cat.c": the progress label, and the subject of "failed" */
	bool may_fail;    /* done judges the status, which is -1 if the process could not start */
	/* Optional. Called when the process has succeeded; may add tasks. False fails the run. */
	bool (*done)(struct jobs *jobs, const struct task *task, int status);
	void *context;
};

/* limit is the -j number, or 0 for an outer make's, or else one for each processor. */
struct jobs *jobs_new(struct region *region, struct diag *diag, unsigned limit);
/* The task is copied. Tasks start in the order added, and only inside jobs_run. */
void jobs_add(struct jobs *jobs, const struct task *task);
/* Runs every task. After a failure it starts no more, and waits for the rest. Can be repeated. */
[[nodiscard]] bool jobs_run(struct jobs *jobs);

/* "MAKEFLAGS=...", for the environment of a task that is a GNU make or runs one. */
const char *jobs_makeflags(const struct jobs *jobs);
/* The most tasks at once, for tools such as ninja that need a number. */
unsigned jobs_limit(const struct jobs *jobs);
