/* Running other programs, always from an argv and never through a shell. */
#pragma once

#include "base/diag.h"
#include "base/trace.h"

#include <sys/types.h>

struct process {
	struct words argv;        /* argv[0] is searched in this process's PATH */
	const char *folder;       /* where it runs; null for here */
	struct words environment; /* NAME=VALUE to set, or NAME to unset */
	bool isolated;            /* it inherits no variable, and has only those */
	const char *preload;      /* the name of a library of ours to load into it, or null */
	struct trace *trace;      /* filled in with what it and its children look at, or null */
	const char *log; /* receives stdout and stderr, with no stdin; null to inherit all */
	bool append;     /* to the log */
};

/* "VARIABLE=FIRST:REST", where REST is the list that the variable holds now. */
const char *process_prepend(struct region *region, const char *variable, const char *first);

/* The child's id, or -1 with errno set. */
[[nodiscard]] pid_t process_start(struct region *region, const struct process *process);
/* The exit status, or 128 plus the signal. */
int process_wait(pid_t pid);
/* The same for a process that may have a trace, which it reads. */
int process_finish(struct region *region, const struct process *process, pid_t pid);

/* Reports "WHAT failed", the command, the end of the log and its path. Returns false. */
bool process_report(struct region *region, struct diag *diag, struct place place, const char *what,
                    const struct process *process, int status);
/* Runs to the end, and reports a failure to start or a status other than 0. */
[[nodiscard]] bool process_run(struct region *region, struct diag *diag, struct place place,
                               const char *what, const struct process *process);
/* The same, returning stdout and stderr together in place of a log; null on failure. */
[[nodiscard]] char *process_output(struct region *region, struct diag *diag, struct place place,
                                   const char *what, const struct process *process);

/* The file that running name would execute, or null. */
const char *process_find(struct region *region, const char *name);
