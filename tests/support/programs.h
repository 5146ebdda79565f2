/* Runs the passes on small programs, for the tests of each stage. */
#pragma once

#include "link/layout/layout.h"
#include "support/fixture.h"

/* Compiles NAME.o with musl-gcc and one section for each function and variable. */
void programs_compile(struct fixture *fixture, const char *name, const char *source);
/* The link of a program whose line has these arguments, or null. */
[[nodiscard]] const struct link *programs_link(struct fixture *fixture, struct pool *pool,
                                               const char *args);
/* Plans a crunch of the programs a, b, ..., each linked from one of the lines. */
const struct layout *programs_plan(struct fixture *fixture, const char *const *lines);
#define PROGRAMS_PLAN(fixture, ...)                                                                \
	programs_plan(fixture, (const char *const[]){ __VA_ARGS__, nullptr })

/* The program's unit that has the symbol. */
uint32_t programs_unit(const struct layout *layout, uint32_t program, const char *symbol);
/* The program's node that has the symbol, or NO_NODE. */
uint32_t programs_node(const struct graph *graph, uint32_t program, const char *symbol);
