/* The files that a compilation read, from the dependency file that -MD writes. */
#pragma once

#include "base/stamp.h"

#include <time.h>

/*
 * Stamps a rule's prerequisites, the files that their assembly includes, and each place on the
 * command's search path where a new header would hide one of them. False if one has changed since
 * the compiler started, so that the object must not count as fresh.
 */
[[nodiscard]] bool depends_stamp(struct arena *arena, struct stamp *stamp, const struct words *rule,
                                 const struct words *command, struct timespec started);
