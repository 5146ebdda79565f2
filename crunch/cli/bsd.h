/*
 * The command line of BSD's crunchgen. It writes a makefile whose rules call crunchgen back with
 * the same options and a --step, and each step runs the stages of "crunchgen build".
 */
#pragma once

#include "cli/command.h"
#include "config/config.h"

struct bsd_request {
	const char *config_path, *c_file, *binary, *makefile;
	struct config_options options;
	struct words repeated; /* the options that the makefile passes back */
	const char *step;      /* objs, exe or clean; null to write the files */
	bool list;
};

/* Fills in the request, except for the default outputs. False after reporting bad usage. */
[[nodiscard]] bool bsd_read_flags(struct region *region, struct diag *diag, int argc, char **argv,
                                  struct bsd_request *request);
[[nodiscard]] bool bsd_write_files(struct region *region, struct diag *diag,
                                   const struct bsd_request *request, const struct config *config);
/* Takes from MAKEFLAGS and -V what the calling make would pass on. False if it is a dry run. */
[[nodiscard]] bool bsd_inherit(struct region *region, struct bsd_request *request);
[[nodiscard]] bool bsd_build(struct region *region, struct diag *diag,
                             const struct bsd_request *request, const struct config *config);
[[nodiscard]] bool bsd_clean(struct region *region, struct diag *diag,
                             const struct bsd_request *request);

extern const struct command bsd_command;
