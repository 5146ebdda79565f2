/* crunchbench's options. Each belongs to a set, and a command takes some of the sets. */
#pragma once

#include "experiments/study.h"

enum option_set {
	FOR_TIMING = 1 << 0,
	FOR_RATIOS = 1 << 1,
	FOR_OUTPUT = 1 << 2,
	FOR_NAMES = 1 << 3,
	FOR_CONFIG = 1 << 4,
	FOR_PROGRAMS = 1 << 5,
	FOR_COMPARE = 1 << 6,
	FOR_STAT = 1 << 7,
	FOR_SUITE = 1 << 8,
	FOR_LOOPS = 1 << 9,
	FOR_WORKLOAD = 1 << 10,
	FOR_REPEATS = 1 << 11,
	FOR_STAGE = 1 << 12,
	FOR_BUILDS = 1 << 13,
	FOR_PEERS = 1 << 14,
	FOR_COMMANDS = 1 << 15,
	FOR_FOLDER = 1 << 16,
};

/* Options may stand anywhere before "--". Sets help, and stops, at --help. */
[[nodiscard]] bool options_parse(struct region *region, struct diag *diag,
                                 struct settings *settings, unsigned sets, int argc, char **argv,
                                 bool *help);
void options_describe(unsigned sets, FILE *stream);
