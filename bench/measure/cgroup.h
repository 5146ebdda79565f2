/* A memory limit for timed processes. */
#pragma once

#include "base/region.h"

/*
 * Makes a control group with that many bytes of memory, page cache included, and no swap. It goes
 * with the region. Returns the file that a process joins it through, or null if we may not make
 * one.
 */
[[nodiscard]] const char *cgroup_make(struct region *region, long bytes);
