/*
 * The bind stage says where each reference of one program leads. Resolving found the objects'
 * definitions. Binding adds what a linker does after that: it joins the sections whose order the
 * program can see, defines names such as __start_NAME and _end, and applies --wrap. It also brings
 * in the runtime's names, and sends the malloc family to the arena.
 */
#pragma once

#include "link/target/runtime.h"

/* The names of one program at a time. The pieces and names that it makes go into the model. */
struct scope *bind_start(struct model *model, const struct target *target,
                         const struct runtime *runtime, const struct resolution *const *resolutions,
                         size_t count);
/* Turns the scope to the next program, whose list of ifuncs will be in the given piece. */
[[nodiscard]] bool bind_program(struct scope *scope, struct diag *diag,
                                const struct resolution *resolution,
                                const struct piece *ifunc_table, bool wants_arena);

/* The definition of a name, or null. */
const struct symbol *scope_symbol(struct scope *scope, name_id name);
const struct symbol *scope_find(struct scope *scope, const char *name);

struct referent {
	name_id name; /* what a reference means after --wrap and the arena have had their say */
	bool usual;   /* and that is what its name means in the program's other objects too */
};

struct referent scope_referent(struct scope *scope, const struct symbol *reference);
/* The joined piece that holds the piece, and where. Or else the piece itself. */
struct part scope_host(struct scope *scope, const struct piece *piece);
