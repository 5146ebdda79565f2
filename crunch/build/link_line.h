/* What the whole front end makes for each program, and all that the link stages take from it. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

/* Running "DRIVER ARGS -static -o FILE" in the folder would link the program alone. */
struct link_line {
	const char *folder;  /* absolute */
	struct words driver; /* the real compiler driver, such as "musl-gcc" or "ccache g++" */
	struct words args;   /* flags, objects and libraries in order; no -o and no source file */

	/* Of a link that a build has run. */
	const char *output; /* absolute */
	const char *digest; /* digest_of_program of what it made, or null */

	/* Once a program of the config has it. */
	struct place place;  /* the config line to blame */
	const char *package; /* the name that "special from" uses, or null */
};
