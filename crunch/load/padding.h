/*
 * A RISC-V assembler pads code for the worst case, and leaves it to the linker to delete what the
 * alignment does not need. That would move all that we lay out after it, so we do it first.
 */
#pragma once

#include "elf/tables.h"

void padding_trim(struct arena *arena, struct tables *tables);
