/*
 * A result is what experiments found: facts about the run, then sections. It is held as the JSON
 * that --json saves, so a saved result prints like a fresh one. Readers trust no field's type.
 *
 *   {"format": "crunchbench", "version": 1, "facts": {NAME: TEXT}, "sections": [SECTION]}
 *
 * A section's "kind" is one of these:
 *
 *   note      "text"
 *   table     "id", "title", "columns": [{"name", "decimals"}], "rows": [{COLUMN: VALUE}]
 *   samples   "title", "series": [{"label", "name", "build", "wall_us": [...], ...}]
 *   pages     "title", "page_size", "maps": [{"name", "build", "pages", "read", "written"}]
 */
#pragma once

#include "inspect/value.h"
#include "measure/trial.h"

#include <stdint.h>

enum { RESULT_VERSION = 1, WINDOW_BYTES = 64 << 10 };
/* The build that only exits. */
#define FLOOR "floor"

struct result {
	struct region *region;
	json_t *root, *facts, *sections;
};

struct table {
	json_t *section, *row;
};

extern const char *const metric_names[METRIC_COUNT];

struct result result_new(struct region *region);
/* Adds a saved result's facts and sections. */
[[nodiscard]] bool result_load(struct result *result, struct diag *diag, const char *path);
[[nodiscard]] bool result_merge(struct result *result, struct diag *diag, const char *path,
                                const char *text);

[[gnu::format(printf, 3, 4)]] void result_fact(struct result *result, const char *name,
                                               const char *format, ...);
[[gnu::format(printf, 2, 3)]] void result_note(struct result *result, const char *format, ...);
json_t *result_section(struct result *result, const char *kind, const char *title);
/* Records the trial's samples, facts and notes. A plot of them is printed if plotted. */
void result_trial(struct result *result, const struct trial *trial, const char *title,
                  bool plotted);

/* Columns appear in the order first used. A NaN leaves its cell empty. */
struct table table_new(struct result *result, const char *id, const char *title);
void table_row(struct table *table);
void table_text(struct table *table, const char *column, const char *text);
void table_number(struct table *table, const char *column, int decimals, double value);
/* The same, as one part of the row's bar in the HTML report. */
void table_part(struct table *table, const char *column, int decimals, double value);
/* The columns "ratio", "low", "high" and "verdict". */
void table_ratio(struct table *table, struct estimate ratio, double least_effect);
/* Keeps the table off the terminal unless --verbose is given. */
void table_is_detail(struct table *table);

/* A member as a number, or 0; and the numbers of an array. */
double value_number(const json_t *object, const char *key);
struct samples value_samples(struct region *region, const json_t *object, const char *key);
/* A table's cell as it is shown. */
const char *value_cell(struct region *region, const json_t *row, const json_t *column);
