/* Runs a command under ptrace, and single-steps the start of each run of one executable in it. */
#pragma once

#include "base/process.h"

#include <stdint.h>

struct stepper_hooks {
	void *context;
	/* A process has executed the file. Returns the other hooks' context, or null to skip. */
	void *(*begin)(void *context, const struct words *argv);
	/* It is about to run the instruction at the address. False lets it run on. */
	bool (*step)(void *run, uint64_t address);
	void (*end)(void *run);
};

/* The command's exit status, or -1 after reporting that it could not be traced. */
int stepper_run(struct region *region, struct diag *diag, const struct process *command,
                const char *executable, const struct stepper_hooks *hooks);
