/* Packages: building unmodified source trees, and finding programs among the recorded links. */
#pragma once

#include "build/link_line.h"
#include "build/toolchain/toolchain.h"

struct packages;

/*
 * Brings each of config->packages up to date under WORK/packages, and reads config->links.
 * A package is compiled with the flags that suit crunching, and then the config's. Its
 * links carry them, and the config's ldflags; those of a record are as recorded.
 * work is an absolute folder. jobs is 0 for the default. It starts no process when nothing has
 * changed. Null on failure.
 */
[[nodiscard]] struct packages *package_build_all(struct region *region, struct diag *diag,
                                                 const struct config *config,
                                                 const struct toolchain *toolchain,
                                                 const char *work, unsigned jobs);

/* Whether the program has "special from", or some package links a program of its name. */
bool package_offers(const struct packages *packages, const struct config_program *program);

/* The program's link. Null after reporting an unknown or ambiguous name, with the candidates. */
[[nodiscard]] const struct link_line *package_find(struct region *region, struct diag *diag,
                                                   const struct packages *packages,
                                                   const struct config_program *program);

/* Adds notes to the caller's "no such program" error: what each package does link, if any. */
void package_note_candidates(struct region *region, struct diag *diag,
                             const struct packages *packages, const char *name);
