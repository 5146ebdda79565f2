/* Accounts for every byte of a crunched binary. The result is JSON, described in crunchgen(1). */
#pragma once

#include "inspect/value.h"
#include "link/layout/layout.h"

/* Where a build keeps its report. */
const char *size_path(struct region *region, const char *work);
[[nodiscard]] bool size_write(struct region *region, struct diag *diag, const struct layout *layout,
                              const struct config *config, const char *binary, const char *path);
/* Null after reporting. The region owns the result. */
[[nodiscard]] json_t *size_read(struct region *region, struct diag *diag, const char *path);

/* limit is the most rows of each table, or 0 for every program and the worst duplicates. */
void size_print(struct region *region, const json_t *report, size_t limit);
/* The region owns the result, which lists what changed by falling size of change. */
json_t *size_compare(struct region *region, const json_t *before, const json_t *after);
void size_print_change(const json_t *change, size_t limit);

/* A member of a report: 0 if it is missing or of another type. */
json_int_t size_number(const json_t *object, const char *key);

/* duplicates.c: what is stored more than once, and why, by falling waste. */
json_t *size_duplicates(struct region *region, const struct layout *layout);
