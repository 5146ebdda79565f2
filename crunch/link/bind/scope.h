/* What each global name means in one program, and where its pieces went. Private to this stage. */
#pragma once

#include "link/bind/bind.h"

/* An entry of the program's table of global symbols. It is stale unless its round is the scope's.
 */
struct global {
	uint32_t round;
	const struct binding *binding; /* null if no object of the program has the name */
	const struct symbol *symbol;
	bool allocates;   /* it is of the malloc family */
	name_id in_arena; /* what a reference from outside the allocator means instead */
};

/* The output section that an input piece is assigned to. */
struct assignment {
	uint32_t round;
	const struct piece *host; /* the joined piece that holds it, or null */
	uint64_t offset;
	bool live; /* --gc-sections would keep it */
};

struct scope {
	struct model *model;
	struct region *region;
	const struct runtime *runtime;
	bool dynamic;
	uint32_t round;        /* counts the programs */
	uint32_t marked_round; /* the last in which the live pieces were found */
	const struct resolution *resolution;
	VEC(struct global) globals;           /* by name */
	VEC(struct assignment) assignments;   /* by piece */
	VEC(const struct object *) allocator; /* libc's objects that bypass the arena */
	const struct object *starter;         /* the one that has __libc_start_main */
	name_id file_header, own_headers;     /* __ehdr_start, and what it means to that object */
	const uint32_t *object_users;         /* by object: how many programs link it */
	struct map joined;                    /* from a list of pieces to the piece made of them */
	struct map provided;                  /* symbols that are the same in every program */
};

/* Starts on the next program. */
void scope_enter(struct scope *scope, const struct resolution *resolution);
/* Both pointers last until the next call of either. */
struct global *scope_global(struct scope *scope, name_id name);
struct assignment *scope_assignment(struct scope *scope, const struct piece *piece);

/* Whether some object refers to the name and none defines it. */
bool scope_lacks(struct scope *scope, const char *name);
/* Defines the name if it has no definition, as PROVIDE does in a linker script. */
void scope_provide(struct scope *scope, const char *name, const struct symbol *symbol);

/* live.c: whether the lone link would keep the piece. */
bool scope_is_live(struct scope *scope, const struct piece *piece);
/* join.c: puts together the sections whose order the program can see, and defines their bounds. */
[[nodiscard]] bool scope_join_sections(struct scope *scope, struct diag *diag);
/* provide.c: defines the other names that a linker would. */
void scope_provide_linker_names(struct scope *scope);
/* A symbol that stands for a name of the final link. */
const struct symbol *scope_linker_symbol(struct scope *scope, const char *name);
/* arena.c: sends the malloc family through the start-up arena, if that is wanted and safe. */
void scope_apply_arena(struct scope *scope, bool wanted);
/* dynamic.c: refuses a program that a shared library would bind to, since that holds for all. */
[[nodiscard]] bool scope_check_dynamic(struct scope *scope, struct diag *diag);
