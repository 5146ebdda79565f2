/* What the steps of the layout hand to each other. Private to this stage. */
#pragma once

#include "layout/layout.h"

/* The kernel maps a file into a process this much at a time: 16 pages around each fault. */
constexpr uint64_t WINDOW = 64ULL << 10;

struct touch {
	uint32_t unit;
	float heat;
};

struct program_plan {
	VEC(struct touch) touches; /* each unit that it uses, once */
	uint64_t extent;           /* of its part of the overlay */

	uint64_t tls_image, tls_image_size, tls_size;
};

struct plan {
	struct arena *arena;
	const struct graph *graph;
	const struct layout_options *options;
	struct layout *layout;
	struct program_plan *programs;
	uint64_t relro_size;
};

/* For each unit so far, its heat summed over its users. */
const float *plan_unit_heat(const struct plan *plan);

/* data.c: places all writable units. */
void plan_data(struct plan *plan);
/* The overlay offset where the program's initial value of the cell must be put. */
uint64_t plan_image_offset(const struct plan *plan, uint32_t program, uint32_t cell);
/* startup.c: adds the name table, the programs' records and their images as constant units. */
void plan_startup(struct plan *plan);
/* order.c: places code and constants. */
void plan_text(struct plan *plan);
bool plan_awaits_text(const struct plan *plan, uint32_t unit);
