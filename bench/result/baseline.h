/* Holds a result against a saved one. */
#pragma once

#include "result/result.h"

/*
 * Adds a table that compares each series with the saved one of its label. A series has regressed if
 * its whole interval is slower by more than the share threshold. Returns how many have, or -1 after
 * reporting that the two have no series in common.
 */
int baseline_compare(struct result *result, struct diag *diag, const struct result *saved,
                     const char *path, double confidence, double threshold);
