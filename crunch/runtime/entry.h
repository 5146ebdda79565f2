/* What the files of the entry share. */
#pragma once

#include "abi.h"
#include "system.h"

#define AT(type, address) ((const type *)(word)(address))

/* The generator defines these. */
extern HIDDEN const struct crunch_index crunch_index;
extern HIDDEN const char crunch_manifest[];
extern HIDDEN char crunch_overlay[];

/* Where the value of each entry of the auxiliary vector is. */
struct auxiliary {
	word *at[AT_LIMIT];
	word *end;
};

HIDDEN NORETURN void crunch_give_up(const char *what);
/* Takes away whatever rights the process got from the binary's mode or file capabilities. */
HIDDEN void crunch_drop_privileges(const struct auxiliary *aux);

/* Asks the kernel to keep the binary's code in a huge page, says whether it does, and exits. */
HIDDEN NORETURN void crunch_make_huge_page(const char *self);

/* Sets *first to the argument that becomes argv[0]. Exits if no program is meant. */
HIDDEN const struct crunch_name *crunch_dispatch(word argc, char **argv, const char *exec_path,
                                                 word *first);
