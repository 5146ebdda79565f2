/* A subcommand of crunchgen. command_NAME.c defines command_NAME, and the build lists them. */
#pragma once

#include "base/diag.h"

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

struct command {
	const char *name;
	const char *synopsis; /* what follows the name on the usage line */
	const char *summary;  /* one line for crunchgen --help */
	const char *help;     /* options and examples, for crunchgen NAME --help */
	/* argv[0] is the command's name. STATUS_USAGE makes main print the synopsis. */
	int (*run)(struct region *region, struct diag *diag, int argc, char **argv);
};
