/*
 * Units that the same programs use, and that are about as hot, gain nothing from being apart. The
 * order of the text is worked out on such groups. Private to this stage.
 */
#pragma once

#include "link/layout/plan.h"

struct group {
	struct unit_list units;
	const struct users *users;
	float *chance; /* for each user: that a run touches any of the units */
	float weight;  /* the sum of those */
	uint64_t size; /* with padding, roughly */
};

struct groups {
	VEC(struct group) warm;
	struct unit_list cold;
};

/* Covers every unit of code or constants that has no place yet. No group is larger than limit. */
struct groups groups_make(struct plan *plan, uint64_t limit);
