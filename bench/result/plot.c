/* ministat's plot of distributions, in text. */
#include "result/print.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 74, MAX_HEIGHT = 12, MAX_SERIES = sizeof(PLOT_MARKS) - 1 };

struct span span_widen(struct span span, const struct samples *sorted)
{
	double low = stats_quantile(sorted, 0.25), high = stats_quantile(sorted, 0.75);
	double top = stats_quantile(sorted, 1);

	if (sorted->count >= 30)
		top = fmin(top, fmax(high + 3 * (high - low), stats_quantile(sorted, 0.9)));
	return (struct span){ fmin(span.low, stats_quantile(sorted, 0)), fmax(span.high, top) };
}

static int column_of(struct span span, double value)
{
	double share = span.high > span.low ? (value - span.low) / (span.high - span.low) : 0.5;

	return (int)fmax(0, fmin(WIDTH - 1, rint(share * (WIDTH - 1))));
}

static void print_rule(FILE *stream)
{
	char rule[WIDTH + 1] = "";

	fprintf(stream, "+%s+\n", (char *)memset(rule, '-', WIDTH));
}

/* The mean A, the median M, and one standard deviation to each side. */
static void print_bar(struct span span, const struct samples *samples, FILE *stream)
{
	struct summary summary = stats_summarise(samples);
	char line[WIDTH + 1] = "";

	memset(line, ' ', WIDTH);
	if (summary.count > 1) {
		int left = column_of(span, summary.mean - summary.deviation);
		int right = column_of(span, summary.mean + summary.deviation);

		for (int column = left; column <= right; column++)
			line[column] = column == left || column == right ? '|' : '_';
	}
	line[column_of(span, summary.median)] = 'M';
	line[column_of(span, summary.mean)] = 'A';
	fprintf(stream, "|%s|\n", line);
}

void print_plot(struct region *region, const json_t *section, FILE *stream)
{
	struct samples sorted[MAX_SERIES];
	size_t counts[MAX_SERIES][WIDTH] = {}, shown = 0, tallest = 1, beyond = 0;
	struct span span = NO_SPAN;

	VALUE_EACH (series, section, "series") {
		if (shown == MAX_SERIES)
			break;
		struct samples samples = value_samples(region, series, metric_names[WALL]);
		sorted[shown] = stats_sorted(region, &samples);
		span = span_widen(span, &sorted[shown++]);
	}
	for (size_t s = 0; s < shown; s++) {
		VEC_EACH (value, &sorted[s]) {
			size_t *count =
				*value > span.high ? &beyond : &counts[s][column_of(span, *value)];

			if (++*count > tallest && count != &beyond)
				tallest = *count;
		}
	}
	size_t per_mark = (tallest + MAX_HEIGHT - 1) / MAX_HEIGHT;
	print_rule(stream);
	for (size_t row = (tallest + per_mark - 1) / per_mark; row-- > 0;) {
		fputc('|', stream);
		for (int column = 0; column < WIDTH; column++) {
			char mark = ' ';

			/* Where series overlap, the shorter stack stands in front. */
			for (size_t s = 0, least = SIZE_MAX; s < shown; s++) {
				if (counts[s][column] > row * per_mark &&
				    counts[s][column] < least) {
					least = counts[s][column];
					mark = PLOT_MARKS[s];
				}
			}
			fputc(mark, stream);
		}
		fputs("|\n", stream);
	}
	for (size_t s = 0; s < shown; s++)
		print_bar(span, &sorted[s], stream);
	print_rule(stream);
	fprintf(stream, " %-*.1f%*.1f us\n", WIDTH / 2, span.low, WIDTH / 2 - 3, span.high);
	if (per_mark > 1 || beyond)
		fprintf(stream, " A mark is up to %zu runs; %zu slower runs lie off the plot.\n",
		        per_mark, beyond);
}
