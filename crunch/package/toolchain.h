/* What a package's build must be told about the config's compiler. */
#pragma once

#include "config/config.h"

struct toolchain {
	const char *target;  /* such as x86_64-linux-gnu */
	bool is_cross;       /* its programs may not run here */
	bool has_own_libc;   /* the system's headers and libraries are not for it */
	const char *libc;    /* then the folder of its libraries, or NULL */
	const char *headers; /* the kernel's, if it cannot see them itself; or NULL */
	struct words parts;  /* the programs that the driver runs, to watch for changes */
};

/* Asks the compiler. The kernel's headers are linked under folder. NULL on failure. */
const struct toolchain *toolchain_probe(struct arena *arena, struct diag *diag, struct place place,
                                        const struct config *config, const char *folder);
/* The processor's name in the target. */
const char *toolchain_processor(struct arena *arena, const struct toolchain *toolchain);
