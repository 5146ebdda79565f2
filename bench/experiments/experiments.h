/* The things that crunchbench can be asked to do. Each reports its own failure. */
#pragma once

#include "experiments/study.h"

/* On commands, files of times, a runner's samples, and saved results. */
[[nodiscard]] bool experiment_compare(const struct study *study);
[[nodiscard]] bool experiment_stat(const struct study *study);
[[nodiscard]] bool experiment_analyse(const struct study *study);
[[nodiscard]] bool experiment_report(const struct study *study);

/* On the programs of a config. */
[[nodiscard]] bool experiment_suite(const struct study *study);
[[nodiscard]] bool experiment_export(const struct study *study);
[[nodiscard]] bool experiment_ladder(const struct study *study);
[[nodiscard]] bool experiment_shell(const struct study *study);
[[nodiscard]] bool experiment_phases(const struct study *study);
[[nodiscard]] bool experiment_memory(const struct study *study);
[[nodiscard]] bool experiment_locality(const struct study *study);
[[nodiscard]] bool experiment_cold(const struct study *study);
[[nodiscard]] bool experiment_workload(const struct study *study);
[[nodiscard]] bool experiment_build_time(const struct study *study);

/* Prints as it goes, and leaves the result empty. */
[[nodiscard]] bool experiment_watch(const struct study *study);
