/* What a section's name, type and flags say about it, following GNU ld's default script. */
#pragma once

#include "load/model.h"

/* The piece for a whole section, with no symbols or relocations yet; null if it is not needed. */
struct piece *section_piece(struct model *model, const struct object *object,
                            const struct table_section *section);

/* Whether name is stem, or stem and then a dot and more. */
bool section_is(const char *name, const char *stem);
