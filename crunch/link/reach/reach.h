/*
 * The reach stage makes a graph of each program: a node for each piece that it can get to, and an
 * edge for each relocation, leading where that program's own link would send it.
 */
#pragma once

#include "link/resolve/resolve.h"
#include "link/target/runtime.h"

enum edge_kind {
	TO_PIECE,  /* to is a node here, and a unit in later stages */
	TO_NULL,   /* a weak reference that nothing defines */
	TO_NUMBER, /* offset is the value */
	TO_LINKER, /* to is a name that the final link defines */
};

constexpr int NAME_BITS = 26;
static_assert(TO_LINKER < 8 && STT_TLS < 8, "an edge has three bits for each");

struct edge {
	uint32_t to;
	uint32_t call : NAME_BITS; /* the function's name, if the edge only calls it; else 0 */
	uint32_t kind : 3;
	uint32_t type : 3; /* of the symbol: STT_NOTYPE, STT_FUNC or STT_TLS */
	int64_t offset;
};

constexpr uint32_t NO_NODE = UINT32_MAX;

struct node {
	const struct piece *piece;
	struct edge *edges; /* one for each of the piece's relocations */
	uint32_t parent;    /* the node that first led here, or NO_NODE */
	uint32_t program;
};

struct reached {
	const struct resolution *resolution;
	uint32_t first, end; /* its nodes; the first is the runtime's entry */
	struct edge entry;   /* its own _start */
	uint32_t headers; /* the node for its own ELF headers, or NO_NODE if the file's will do */
	bool unwinds, executable_stack, relro;
	bool has_arena;
	bool finds_frames; /* its unwinder can find the records through PT_GNU_EH_FRAME */
	bool private_data; /* it asks where its data ends, so it shares no variable's address */
	bool large_data;   /* its .bss is mapped for it alone */
};

struct graph {
	struct words names;                 /* by name_id */
	uint32_t piece_count, object_count; /* above every id */
	const struct target *target;
	const struct runtime *runtime;
	VEC(struct node) nodes;
	VEC(struct reached) programs;
};

struct reach_options {
	const struct config *config;
	const struct target *target;
	const struct runtime *runtime;
	bool wants_arena;
};

/* Null after reporting what a lone link would also reject, or what we cannot reproduce. */
[[nodiscard]] struct graph *reach_run(struct region *region, struct diag *diag,
                                      const struct model *inputs,
                                      const struct resolution *const *resolutions, size_t count,
                                      const struct reach_options *options);

/* Warns of what the programs will look for outside the binary: shared libraries and /bin/sh. */
void reach_warn(struct region *region, struct diag *diag, const struct graph *graph);
