/* The command line of crunchide, which OpenBSD spells "crunchgen -h". */
#pragma once

#include "cli/command.h"

extern const struct command crunchide_command;
