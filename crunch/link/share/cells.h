/* Which variables are cells. Private to this stage. */
#pragma once

#include "link/share/share.h"

/* Whether programs may share the variable's address while its initial value differs among them. */
bool cells_may_vary(const struct graph *graph, const struct piece *piece);
/* Has the last word on each unit's cell field, and keeps the initializers of the cells. */
void cells_settle(struct region *region, struct sharing *sharing);
