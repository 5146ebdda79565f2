/* Chooses the program that a process is to run. */
#pragma once

#include "abi.h"
#include "system.h"

#define AT(type, address) ((const type *)(word)(address))

/* The generator defines these. */
extern HIDDEN const struct crunch_index crunch_index;
extern HIDDEN const char crunch_manifest[];
extern HIDDEN char crunch_overlay[];

/* Sets *first to the argument that becomes argv[0]. Exits if no program is meant. */
HIDDEN const struct crunch_name *crunch_dispatch(word argc, char **argv, const char *exec_path,
                                                 word *first);
