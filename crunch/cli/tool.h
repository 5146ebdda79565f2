/* Running a command as the whole of a process. Both return the exit status. */
#pragma once

#include "cli/command.h"

/* title is what stands before the synopsis: "crunchgen build". */
int tool_run(const char *title, const struct command *command, int argc, char **argv);
/* For the tools that stand in for BSD's, where bad usage has status 1. Answers --version. */
int tool_run_bsd(const struct command *command, int argc, char **argv);
