/* Sections that become many pieces: mergeable strings and constants, and .eh_frame. */
#pragma once

#include "link/input/model.h"

/* The pieces of one section, by rising offset. */
struct cut {
	struct piece *piece;
	uint64_t offset;
};
VEC_NAMED(cuts, struct cut);

/* One piece for each entry of whole, which is a mergeable section; none if it is malformed. */
struct cuts cut_mergeable(struct model *model, const struct piece *whole,
                          const struct table_section *section);
/* One piece for each CIE and FDE, with each FDE tied to its CIE. False if it is malformed. */
[[nodiscard]] bool cut_frames(struct model *model, const struct piece *whole, struct cuts *cuts);
/* Ties an FDE or an ARM index, which has its relocations, to the code that it describes. */
void cut_attach_unwind(struct model *model, struct piece *record);

/* The last cut that starts at or before offset. There must be at least one. */
const struct cut *cut_find(const struct cuts *cuts, uint64_t offset);
