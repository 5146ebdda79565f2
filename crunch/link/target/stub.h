/* A stub is a few instructions that jump through a slot, as an entry of a PLT does. */
#pragma once

#include "link/target/runtime.h"

struct stub_pieces {
	const struct symbol *entry;
	struct piece *slot; /* one word, with no contents yet */
};

/* Makes both pieces, numbering them from *piece_count. */
struct stub_pieces stub_make(struct region *region, uint32_t *piece_count,
                             const struct runtime *runtime, const char *name,
                             enum piece_kind slot_kind);
