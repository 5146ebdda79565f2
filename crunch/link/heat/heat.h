/* Heat is how likely a short run of a program is to touch a piece: 0 to 1, for each node. */
#pragma once

#include "link/heat/profile.h"
#include "link/reach/reach.h"

/* Guesses from the call graph alone. */
float *heat_estimate(struct region *region, const struct graph *graph);
/* Corrects the guesses with a profile. */
void heat_apply(struct region *region, const struct graph *graph, const struct profile *profile,
                float *heat);
