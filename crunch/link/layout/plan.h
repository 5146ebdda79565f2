/* What the steps of the layout hand to each other. Private to this stage. */
#pragma once

#include "link/layout/layout.h"

/* The kernel maps a file into a process this much at a time: 16 pages around each fault. */
constexpr uint64_t WINDOW = 64ULL << 10;

struct touch {
	uint32_t unit;
	float heat;
};

struct program_plan {
	VEC(struct touch) touches; /* each unit that it uses, once */
	uint64_t extent;           /* of its part of the overlay */

	uint64_t tls_template, tls_template_size, tls_size;
};

struct plan {
	struct region *region;
	const struct graph *graph;
	const struct layout_options *options;
	struct layout *layout;
	struct program_plan *programs;
	uint64_t relro_size;
	uint32_t piece_count; /* the sharing's, and those of the tables */
};

/* For each unit so far, its heat summed over its users. */
const float *plan_unit_heat(const struct plan *plan);
/* Whether the unit is code or a constant, and has no place yet. */
bool plan_awaits_text(const struct plan *plan, uint32_t unit);

/* data.c: places all writable units. */
void plan_data(struct plan *plan);
/* The overlay offset where the program's initial value of the cell must be put. */
uint64_t plan_initializer_offset(const struct plan *plan, uint32_t program, uint32_t cell);
/* startup.c: adds the name table, the programs' records and their initializers as constant units.
 */
void plan_startup(struct plan *plan);
/* order.c: places code and constants. */
void plan_text(struct plan *plan);
