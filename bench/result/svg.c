#include "result/svg.h"

#include "result/print.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 900, LABELS = 200, FIGURES = 150, PLOT = WIDTH - LABELS - FIGURES };
enum { LINE = 20, RIDGE = 36, BINS = 110, TICKS = 5, LABEL_CHARACTERS = 28 };

static const char *const colours[] = { "#0072b2", "#e69f00", "#009e73", "#cc79a7",
	                               "#56b4e9", "#d55e00", "#7f7f7f" };
#define COLOUR(index) colours[(index) % COUNT_OF(colours)]
#define READ_COLOUR "#0072b2"
#define WRITTEN_COLOUR "#d55e00"
#define WINDOW_COLOUR "#b9dcf2"
#define FILE_COLOUR "#eceff1"

const char *markup_escape(struct region *region, const char *text)
{
	char *escaped = region_alloc(region, strlen(text) + 1, sizeof("&#00;")), *out = escaped;

	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			out += sprintf(out, "&#%d;", *text);
		else
			*out++ = (unsigned char)*text < ' ' ? ' ' : *text;
	}
	return escaped;
}

static void begin(FILE *stream, size_t height)
{
	fprintf(stream,
	        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%zu' viewBox='0 0 %d "
	        "%zu'"
	        " role='img' font-family='sans-serif' font-size='12' fill='#222'>\n"
	        "<rect width='100%%' height='100%%' fill='#fff'/>\n",
	        WIDTH, height, WIDTH, height);
}

static void box(FILE *stream, double x, double y, double width, double height, const char *colour)
{
	fprintf(stream, "<rect x='%.1f' y='%.0f' width='%.1f' height='%.0f' fill='%s'/>\n", x, y,
	        width, height, colour);
}

static void write_at(struct region *region, FILE *stream, double x, double y, const char *style,
                     const char *text)
{
	fprintf(stream, "<text x='%.0f' y='%.0f'%s>%s</text>\n", x, y, style,
	        markup_escape(region, text));
}

/* A row's label, or the end of a long one, to the left of the plot, and figures to the right. */
static void annotate(struct region *region, FILE *stream, double y, const char *label,
                     const char *figures)
{
	if (strlen(label) > LABEL_CHARACTERS) {
		label += strlen(label) - LABEL_CHARACTERS + 2;
		while ((*label & 0xc0) == 0x80)
			label++;
		label = region_printf(region, "\u2026%s", label);
	}
	write_at(region, stream, LABELS - 8, y, " text-anchor='end'", label);
	write_at(region, stream, LABELS + PLOT + 8, y, "", figures);
}

/* Returns where the next entry goes. */
static double legend(struct region *region, FILE *stream, double x, const char *colour,
                     const char *text)
{
	box(stream, x, 4, 12, 12, colour);
	write_at(region, stream, x + 16, 14, "", text);
	return x + 32 + 7.0 * strlen(text);
}

/* Times lie on a logarithmic axis, where equal ratios are equal distances. */
static double share_of(struct span span, double time)
{
	return log(time / span.low) / log(span.high / span.low);
}

static void draw_ridge(FILE *stream, struct span span, const struct samples *times, double base,
                       const char *colour)
{
	unsigned bins[BINS] = {}, tallest = 1;

	VEC_EACH (time, times) {
		double bin = share_of(span, *time) * BINS;

		if (bin >= 0 && bin < BINS && ++bins[(int)bin] > tallest)
			tallest++;
	}
	fprintf(stream, "<path fill='%s' stroke='%s' stroke-width='.5' d='M%d %.0f", colour, colour,
	        LABELS, base);
	for (int bin = 0; bin < BINS; bin++) {
		if (bin && bins[bin] == bins[bin - 1])
			continue;
		fprintf(stream, "H%dV%.1f", LABELS + bin * PLOT / BINS,
		        base - (RIDGE - 6.0) * bins[bin] / tallest);
	}
	fprintf(stream, "H%dV%.0fz'/>\n", LABELS + PLOT, base);
}

void svg_distributions(struct region *region, const json_t *section, const char *name, FILE *stream)
{
	struct ridge {
		const char *label;
		struct samples times;
	};
	VEC(struct ridge) ridges = {};
	struct span span = NO_SPAN;

	VALUE_EACH (series, section, "series") {
		if (name && !value_is(series, "name", name))
			continue;
		struct samples times = value_samples(region, series, metric_names[WALL]);
		times = stats_sorted(region, &times);
		span = span_widen(span, &times);
		VEC_PUSH(region, &ridges,
		         (struct ridge){ value_text(series, name ? "build" : "label"), times });
	}
	span = (struct span){ span.low * 0.97, span.high * 1.03 };
	size_t bottom = ridges.count * RIDGE;
	begin(stream, bottom + LINE + 4);
	for (int tick = 0; tick <= TICKS; tick++) {
		double x = LABELS + (double)tick * PLOT / TICKS;
		double time = span.low * pow(span.high / span.low, (double)tick / TICKS);

		box(stream, x, 0, 1, bottom + 4, FILE_COLOUR);
		write_at(region, stream, x, bottom + 16, " text-anchor='middle' fill='#666'",
		         region_printf(region, "%.0f \u00b5s", time));
	}
	for (size_t i = 0; i < ridges.count; i++) {
		const struct ridge *ridge = &ridges.items[i];
		double base = (i + 1) * RIDGE, median = stats_quantile(&ridge->times, 0.5);

		draw_ridge(stream, span, &ridge->times, base, COLOUR(i));
		box(stream, LABELS + PLOT * share_of(span, median), base - 8, 1.5, 11, "#222");
		annotate(region, stream, base - 4, ridge->label,
		         region_printf(region, "median %.1f \u00b5s", median));
	}
	fputs("</svg>\n", stream);
}

/* Draws one file with scale units to the page, and returns what was touched in words. */
static const char *draw_map(struct region *region, FILE *stream, const json_t *map, size_t window,
                            double scale, double y)
{
	size_t count, pages = 0, windows = 0;
	const char *states = page_states(region, map, &count);

	box(stream, LABELS, y, count * scale, LINE - 4, FILE_COLOUR);
	for (size_t page = 0, last = SIZE_MAX; page < count; page++) {
		if (!states[page] || page / window == last)
			continue;
		last = page / window;
		windows++;
		box(stream, LABELS + last * window * scale, y,
		    fmin(window, count - last * window) * scale, LINE - 4, WINDOW_COLOUR);
	}
	for (size_t page = 0, run; page < count; page += run) {
		for (run = 1; page + run < count && states[page + run] == states[page];)
			run++;
		if (!states[page])
			continue;
		pages += run;
		box(stream, LABELS + page * scale, y, fmax(1, run * scale), LINE - 4,
		    states[page] == 'w' ? WRITTEN_COLOUR : READ_COLOUR);
	}
	return region_printf(region, "%zu pages, %zu window%s", pages, windows,
	                     windows == 1 ? "" : "s");
}

void svg_page_maps(struct region *region, const json_t *section, FILE *stream)
{
	const char *name = nullptr;
	double longest = 1, y = LINE;
	size_t height = LINE + 4;

	VALUE_EACH (map, section, "maps") {
		longest = fmax(longest, value_number(map, "pages"));
		height += name && value_is(map, "name", name) ? LINE : LINE + LINE / 2;
		name = value_text(map, "name");
	}
	begin(stream, height);
	double x = legend(region, stream, LABELS, FILE_COLOUR, "the file");
	x = legend(region, stream, x, WINDOW_COLOUR, "64 KiB window mapped");
	x = legend(region, stream, x, READ_COLOUR, "page read");
	legend(region, stream, x, WRITTEN_COLOUR, "page written");
	name = nullptr;
	VALUE_EACH (map, section, "maps") {
		if (!name || !value_is(map, "name", name)) {
			name = value_text(map, "name");
			y += LINE / 2.0;
			write_at(region, stream, 4, y + 12, " font-weight='bold'",
			         strlen(name) > 16 ? region_printf(region, "%.*s",
			                                           (int)strcspn(name, " "), name)
			                           : name);
		}
		annotate(
			region, stream, y + 12, value_text(map, "build"),
			draw_map(region, stream, map, pages_in_window(section), PLOT / longest, y));
		y += LINE;
	}
	fputs("</svg>\n", stream);
}

static double part_of(const json_t *row, const json_t *column)
{
	if (!json_object_get(column, "part"))
		return 0;
	return fmax(0, value_number(row, value_text(column, "name")));
}

static double sum_of_parts(const json_t *table, const json_t *row)
{
	double sum = 0;

	VALUE_EACH (column, table, "columns")
		sum += part_of(row, column);
	return sum;
}

void svg_bars(struct region *region, const json_t *table, FILE *stream)
{
	const json_t *first = json_array_get(json_object_get(table, "columns"), 0);
	double longest = 0, x = LABELS;
	size_t part = 0;

	VALUE_EACH (row, table, "rows")
		longest = fmax(longest, sum_of_parts(table, row));
	if (longest == 0)
		return;
	begin(stream, (json_array_size(json_object_get(table, "rows")) + 1) * LINE + 8);
	VALUE_EACH (column, table, "columns")
		if (json_object_get(column, "part"))
			x = legend(region, stream, x, COLOUR(part++), value_text(column, "name"));
	VALUE_EACH (row, table, "rows") {
		double y = (row_index + 1) * LINE + 6;

		x = LABELS;
		part = 0;
		VALUE_EACH (column, table, "columns") {
			double width = PLOT * part_of(row, column) / longest;

			if (json_object_get(column, "part"))
				box(stream, x, y, width, LINE - 4, COLOUR(part++));
			x += width;
		}
		annotate(region, stream, y + 12, value_cell(region, row, first),
		         region_printf(region, "%.0f", sum_of_parts(table, row)));
	}
	fputs("</svg>\n", stream);
}

void print_svg(const struct result *result, FILE *stream)
{
	VALUE_EACH (section, result->root, "sections") {
		if (value_is(section, "kind", "pages")) {
			svg_page_maps(result->region, section, stream);
			return;
		}
	}
}
