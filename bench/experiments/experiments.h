/* The things that crunchbench can be asked to do. Each reports its own failure. */
#pragma once

#include "experiments/study.h"

/* On commands, files of times, a runner's samples, and saved results. */
bool experiment_compare(const struct study *study);
bool experiment_stat(const struct study *study);
bool experiment_analyse(const struct study *study);
bool experiment_report(const struct study *study);

/* On the programs of a config. */
bool experiment_suite(const struct study *study);
bool experiment_export(const struct study *study);
