/* The locality experiment, for others to add to their own results. */
#pragma once

#include "experiments/lineup.h"

/* Adds the commands' page maps and faults. in_brief keeps to the crunched and classic builds. */
[[nodiscard]] bool locality_add(const struct lineup *lineup, const struct command_list *commands,
                                bool in_brief);
