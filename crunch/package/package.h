/* Packages: building unmodified source trees, and finding programs among the recorded links. */
#pragma once

#include "toolchain/toolchain.h"

struct packages;

/* Running "DRIVER ARGS -o FILE" in the folder would repeat the link. */
struct package_link {
	struct place place;  /* the package or links line */
	const char *package; /* the name that "special from" uses */
	const char *folder;  /* absolute */
	struct words driver; /* the real compiler driver */
	struct words args;   /* no -o and no source file */
};

/*
 * Brings each of config->packages up to date under WORK/packages, and reads config->links.
 * cflags are the whole compile flags: the defaults that suit crunching, then the config's. A
 * package's links carry them, and the config's ldflags; those of a record are as recorded.
 * work is an absolute folder. jobs is 0 for the default. It starts no process when nothing has
 * changed. Null on failure.
 */
[[nodiscard]] struct packages *package_build_all(struct arena *arena, struct diag *diag,
                                                 const struct config *config,
                                                 const struct toolchain *toolchain,
                                                 const struct words *cflags, const char *work,
                                                 unsigned jobs);

/* Whether the program has "special from", or some package links a program of its name. */
bool package_offers(const struct packages *packages, const struct config_program *program);

/* The program's link. Null after reporting an unknown or ambiguous name, with the candidates. */
[[nodiscard]] const struct package_link *package_find(struct arena *arena, struct diag *diag,
                                                      const struct packages *packages,
                                                      const struct config_program *program);

/* Adds notes to the caller's "no such program" error: what each package does link, if any. */
void package_note_candidates(struct arena *arena, struct diag *diag,
                             const struct packages *packages, const char *name);
