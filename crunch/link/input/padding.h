/*
 * A RISC-V assembler pads code for the worst case, and leaves it to the linker to delete what the
 * alignment does not need. That would move all that we lay out after it, so we do it first.
 */
#pragma once

#include "elf/machine.h"
#include "elf/tables.h"

void padding_trim(struct region *region, const struct machine *machine, struct tables *tables);
