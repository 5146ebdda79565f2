/* The toolchain stage: the config's compiler with its libc, and what a build must know of it. */
#pragma once

#include "config/config.h"

struct toolchain {
	struct words cc,
		cxx;       /* the drivers, with the flags that choose the libc; cxx may be empty */
	const char *stamp; /* a file that changes when the compiler does; null if there is none */
	bool clang;
	const char *target;  /* such as x86_64-linux-gnu */
	bool is_cross;       /* its programs may not run here */
	bool has_own_libc;   /* the system's headers and libraries are not for it */
	const char *libc;    /* the folder of its libc.a, or null */
	const char *headers; /* the kernel's, if it cannot see them itself; or null */
	struct words old_c;  /* flags that make it take the C that gcc 12 takes; none if it does */
};

/*
 * Asks the compiler about itself, unless the answers in the work folder still hold. A config may
 * have no use for a compiler, so it is no failure if there is none.
 */
[[nodiscard]] const struct toolchain *toolchain_open(struct region *region, struct diag *diag,
                                                     const struct config *config, const char *work);
/* Reports it if there is no compiler. */
[[nodiscard]] bool toolchain_require(struct diag *diag, struct place place,
                                     const struct toolchain *toolchain);

/* The processor's name in the target. */
const char *toolchain_processor(struct region *region, const struct toolchain *toolchain);

/*
 * Compiler flags that suit crunching, to go before the config's cflags. Without unwinding there
 * are no unwind tables, which only C can spare. The absolute folder, unless null, is left out of
 * __FILE__ and debug information, so that objects do not depend on where they are built.
 */
struct words toolchain_crunch_flags(struct region *region, const char *folder, bool unwinding);
