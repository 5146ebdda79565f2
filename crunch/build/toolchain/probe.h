/* Questions to the config's compiler. Private to this stage. */
#pragma once

#include "base/stamp.h"
#include "config/config.h"

struct probe {
	struct region *region;
	struct diag *diag;
	const struct config *config;
	const char *folder; /* WORK/toolchain, which keeps the answers */
	bool fresh;         /* all that is in the folder still holds */
	struct stamp stamp;
};

/* What a driver says about itself. */
struct facts {
	const char *commands; /* that it would run to compile and link */
	const char *macros;   /* that it defines, and the folders that it searches for headers */
	const char *libc;     /* the first folder on its link's path with a libc.a, or null */
	struct words headers; /* those folders */
	bool clang;
};

/* What the driver prints for the flags, after those of the config that choose a target. */
[[nodiscard]] const char *probe_ask(struct probe *probe, const struct words *driver,
                                    const char *const *flags);
#define PROBE_ASK(probe, driver, ...)                                                              \
	probe_ask(probe, driver, (const char *const[]){ __VA_ARGS__, nullptr })
[[nodiscard]] bool probe_facts(struct probe *probe, const struct words *driver,
                               struct facts *facts);
/* The value of a predefined macro, or 0. */
long probe_macro(struct region *region, const struct facts *facts, const char *name);
/* Makes FOLDER/kernel-include, with the kernel's headers from the roots and none of a libc's. */
[[nodiscard]] const char *probe_lend_kernel_headers(struct probe *probe, const struct words *roots);

/* musl.c: appends to the driver the flags that make it use musl. */
[[nodiscard]] bool musl_adopt(struct probe *probe, const struct facts *facts, struct words *driver);
