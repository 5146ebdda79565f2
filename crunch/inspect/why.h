/* Why a function or variable is in the binary. */
#pragma once

#include "link/reach/reach.h"

/*
 * Prints the shortest chain of references to the symbol in the named program, or else once for
 * each distinct chain in all of them. False after reporting that no program has it.
 */
[[nodiscard]] bool why_print(struct region *region, struct diag *diag, const struct graph *graph,
                             const char *symbol, const char *program);
