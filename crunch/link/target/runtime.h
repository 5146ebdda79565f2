/* The runtime is compiled with the programs' own compiler, and joins each program as objects. */
#pragma once

#include "link/target/target.h"

/* Put before the runtime's global names, so that no program's name can meet them. */
#define RUNTIME_PREFIX "runtime:"

struct runtime {
	VEC(const struct object *) objects;
	const struct object *entry; /* compiled C, whose ELF flags and attributes the binary gets */
	const struct symbol *stub;  /* the pattern for every stub */
};

/* Null after reporting. */
[[nodiscard]] const struct runtime *runtime_load(struct pool *pool, const struct target *target,
                                                 const char *work, unsigned jobs);

name_id runtime_name(struct model *model, const char *name);
