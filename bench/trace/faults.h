/* Records each page fault of a tracee, through the kernel's software events. */
#pragma once

#include "trace/tracee.h"

#include <stdint.h>

struct fault {
	uint64_t address;
	uint64_t code; /* the user instruction that faulted or made the system call; 0 in execve */
};

struct faults {
	VEC(struct fault) list;
	bool user_only;  /* faults inside system calls are not permitted to be seen */
	bool overflowed; /* only the first ones are here */
	void *ring;      /* private */
	size_t taken;
};

/* Call before tracee_exec. False with errno set if the kernel refuses. */
[[nodiscard]] bool faults_watch(const struct tracee *tracee, struct faults *faults);
/* Adds the faults since the last call. */
void faults_collect(const struct tracee *tracee, struct faults *faults, bool in_execve);
