/* What an object may hold. Anything else might not survive crunching, and so is an error. */
#pragma once

#include "elf/machine.h"
#include "elf/tables.h"

/* Null, or a description of the first section, symbol or relocation that we do not understand. */
const char *known_check(struct region *region, const struct machine *machine,
                        const struct tables *tables);
