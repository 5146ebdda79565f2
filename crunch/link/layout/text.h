/* Puts units at the end of the text. Private to this stage. */
#pragma once

#include "link/layout/plan.h"

void text_append(struct plan *plan, uint32_t index);
/* The same for units whose order is free, which are sorted in place to need the least padding. */
void text_append_all(struct plan *plan, uint32_t *indices, size_t count);
