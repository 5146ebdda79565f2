/* The forms in which a result is written. */
#pragma once

#include "result/result.h"

/* Tables of detail are left out unless verbose. */
void print_terminal(const struct result *result, FILE *stream, bool verbose);
void print_markdown(const struct result *result, FILE *stream);
void print_json(const struct result *result, FILE *stream);
/* A line for each row of every table, under the union of their columns. */
void print_csv(const struct result *result, FILE *stream);
/* A line for each timed run. */
void print_runs(const struct result *result, FILE *stream);
/* One page that needs no other file and no script. */
void print_html(const struct result *result, FILE *stream);
/* The first page map as a picture. */
void print_svg(const struct result *result, FILE *stream);

/* The marks of the plot's series, in their order. */
#define PLOT_MARKS "x+*%#@O"
/* ministat's plot of a section of samples. */
void print_plot(struct region *region, const json_t *section, FILE *stream);
/* A section of page maps, with a character for each page. */
void print_page_maps(struct region *region, const json_t *section, FILE *stream);

/* The times that a plot of these series spans: all but the far ends of their tails. */
struct span {
	double low, high;
};
struct span span_widen(struct span span, const struct samples *sorted);
#define NO_SPAN ((struct span){ INFINITY, -INFINITY })

/* For each page of a map: 0 if untouched, 'r' if only read, 'w' if written. */
const char *page_states(struct region *region, const json_t *map, size_t *count);
size_t pages_in_window(const json_t *section);
