/* One run of a subject's first step under ptrace. Its children and other threads run untraced. */
#pragma once

#include "measure/trial.h"

#include <sys/ptrace.h>
#include <sys/types.h>

enum event { AT_FAILURE, AT_CALL, AT_RETURN, AT_EXEC, AT_TRAP, AT_EXIT, AT_END };

struct tracee {
	struct region *region;
	struct diag *diag;
	const struct subject *subject;
	pid_t pid;                         /* 0 once it has gone */
	struct __ptrace_syscall_info call; /* as of the last AT_CALL or AT_RETURN */
	double ran_us;                     /* from being resumed to the last event */
	double stop_us;                    /* what one stop costs, measured as it started */
	bool expects_trap;
	int status;
};

/* Why processes cannot be traced here, or null if they can. */
const char *tracee_obstacle();

/* Starts it, and leaves it about to call execve. The region kills it if it is still there. */
[[nodiscard]] struct tracee *tracee_start(struct region *region, struct diag *diag,
                                          const struct subject *subject, double timeout);
/* Runs to the next event. AT_FAILURE has been reported. */
enum event tracee_next(struct tracee *tracee);
/* Runs until execve has returned, before the first instruction. ran_us spans two stops. */
[[nodiscard]] bool tracee_exec(struct tracee *tracee);
/* Whether this event is the last sight of the program: it is exiting, or calls execve itself. */
bool tracee_is_leaving(const struct tracee *tracee, enum event event);
[[nodiscard]] bool tracee_run_until_leaving(struct tracee *tracee);
/* Lets it end, and reports a status other than the subject's. */
[[nodiscard]] bool tracee_finish(struct tracee *tracee);

/* One of its files in /proc, or "" if that cannot be read. size may be null. */
char *tracee_proc_file(const struct tracee *tracee, const char *name, size_t *size);
