/* What a section's name and flags say about how a linker treats it. */
#pragma once

#include "link/input/model.h"

/*
 * The whole section as a piece, or null if a link has no use for it. of_others says that it holds
 * symbols, and is named after none of them.
 */
struct piece *section_piece(struct model *model, const struct object *object,
                            const struct table_section *section, bool of_others);
/* Whether the name is the stem, or the stem, a dot and more. */
bool section_is(const char *name, const char *stem);
/* Whether a compiler could have made up the name for the symbol, as -fdata-sections does. */
bool section_is_named_after(const char *name, const char *symbol);
/* The output section that the default linker script puts it in, if its name is an ordinary one. */
const char *section_stem(const char *name);
/* Whether it is one that runs, or lists what runs, at start-up or exit. */
bool section_is_startup(const char *name);
