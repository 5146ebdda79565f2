/* The text that tells the runner what to time. */
#pragma once

#include "measure/trial.h"

/* Prints the trial in the format of target/runner/plan.h. */
void plan_print(struct region *region, const struct trial *trial, FILE *stream);
