/* Steering a tracee, which needs its registers: known for x86-64 and AArch64. */
#pragma once

#include "trace/tracee.h"

#include <stdint.h>

/* The rest need this to be true, and the tracee to be as tracee_exec leaves it. */
bool control_is_possible(const struct tracee *tracee);

/*
 * Makes each page of the range a mapping of its own. The kernel maps a faulting page's neighbours
 * only within one mapping, so from then on a page is present only if it was touched.
 */
[[nodiscard]] bool control_split_pages(struct tracee *tracee, uint64_t start, uint64_t end);

struct breakpoint {
	uint64_t address;
	long saved;
};

/* tracee_next returns AT_TRAP on reaching it, and the breakpoint must then be removed. */
struct breakpoint control_set_breakpoint(struct tracee *tracee, uint64_t address);
void control_remove_breakpoint(struct tracee *tracee, struct breakpoint breakpoint);
