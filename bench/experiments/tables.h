/* The tables that compare builds. */
#pragma once

#include "experiments/lineup.h"

struct footprint {
	double file, text, data, bss;
};

/* Adds an executable's bytes to the footprint; a file of another kind adds only its size. */
void footprint_add(struct footprint *footprint, const char *path);
void tables_add_sizes(const struct lineup *lineup);

/* The summary and the tables by command for one group of a trial's subjects, if it has any. */
void tables_add_times(const struct study *study, const struct trial *trial, const char *group);
/* The build that ratios are taken to: separate static if it is there, or else the first. */
const char *tables_reference(const struct trial *trial, const char *group);
/* The ratio columns of a subject against the reference build's subject of the same name. */
void tables_add_ratio(const struct study *study, struct table *table, const struct trial *trial,
                      const struct subject *subject);
