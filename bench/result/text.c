/* A result for the terminal, and as Markdown. */
#include "result/print.h"

#include <ctype.h>
#include <string.h>

struct page {
	struct region *region;
	FILE *stream;
	bool markdown;
};

/* Keeps text on its line, and free of meaning to the terminal or to Markdown. */
static const char *escape(const struct page *page, const char *text)
{
	char *escaped = region_alloc(page->region, strlen(text) + 1, 2), *out = escaped;

	for (; *text; text++) {
		if (page->markdown && strchr("\\`*_[]<>|&~#$", *text))
			*out++ = '\\';
		*out++ = iscntrl((unsigned char)*text) ? ' ' : *text;
	}
	return escaped;
}

static int width_of(const char *text)
{
	int width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}

static bool is_numeric(const json_t *column)
{
	return json_object_get(column, "decimals") != nullptr;
}

/* With no row, the column's heading. */
static const char *cell(const struct page *page, const json_t *row, const json_t *column)
{
	const char *text = row ? value_cell(page->region, row, column) : value_text(column, "name");

	return row && !*text && is_numeric(column) ? "-" : escape(page, text);
}

static void print_row(const struct page *page, const json_t *table, const json_t *row,
                      const int *widths)
{
	int owed = 0; /* spaces, held back so that no line ends with them */

	VALUE_EACH (column, table, "columns") {
		const char *text = cell(page, row, column);
		int room = widths[column_index] - width_of(text);

		if (page->markdown) {
			fprintf(page->stream, "| %s ", text);
			continue;
		}
		owed += is_numeric(column) ? room : 0;
		if (*text) {
			fprintf(page->stream, "%*s%s", owed, "", text);
			owed = 0;
		}
		owed += 2 + (is_numeric(column) ? 0 : room);
	}
	fputs(page->markdown ? "|\n" : "\n", page->stream);
}

static void print_table(const struct page *page, const json_t *table)
{
	int *widths = REGION_ARRAY(page->region, int,
	                           json_array_size(json_object_get(table, "columns")) + 1);

	VALUE_EACH (column, table, "columns") {
		widths[column_index] = width_of(cell(page, nullptr, column));
		VALUE_EACH (row, table, "rows") {
			int width = width_of(cell(page, row, column));

			if (width > widths[column_index])
				widths[column_index] = width;
		}
	}
	print_row(page, table, nullptr, widths);
	if (page->markdown) {
		VALUE_EACH (column, table, "columns")
			fputs(is_numeric(column) ? "|--:" : "|---", page->stream);
		fputs("|\n", page->stream);
	}
	VALUE_EACH (row, table, "rows")
		print_row(page, table, row, widths);
}

static void print_picture(const struct page *page, const json_t *section)
{
	char *text = nullptr;
	size_t size;
	FILE *picture = open_memstream(&text, &size);

	if (!picture)
		return;
	if (value_is(section, "kind", "pages")) {
		print_page_maps(page->region, section, picture);
	} else {
		VALUE_EACH (series, section, "series")
			if (series_index < strlen(PLOT_MARKS))
				fprintf(picture, "%c %s\n", PLOT_MARKS[series_index],
				        value_text(series, "label"));
		print_plot(page->region, section, picture);
	}
	fclose(picture);
	/* In Markdown it is an indented block, which nothing inside it can end. */
	struct page plain = { .region = page->region };
	for (char *rest = text; rest && *rest;)
		fprintf(page->stream, "%s%s\n", page->markdown ? "    " : "",
		        escape(&plain, strsep(&rest, "\n")));
	free(text);
}

static void print_section(const struct page *page, const json_t *section)
{
	bool is_table = value_is(section, "kind", "table");

	if (is_table && !json_array_size(json_object_get(section, "rows")))
		return;
	if (value_is(section, "kind", "note"))
		fprintf(page->stream, "\n%s\n", escape(page, value_text(section, "text")));
	if (!is_table && !value_is(section, "kind", "pages") &&
	    !json_is_true(json_object_get(section, "plotted")))
		return;
	fprintf(page->stream, page->markdown ? "\n### %s\n\n" : "\n%s\n",
	        escape(page, value_text(section, "title")));
	if (is_table)
		print_table(page, section);
	else
		print_picture(page, section);
}

static void print_all(const struct page *page, const struct result *result, bool verbose)
{
	const char *name;
	json_t *fact;

	json_object_foreach (result->facts, name, fact)
		fprintf(page->stream, "%s%s: %s\n", page->markdown ? "- " : "", escape(page, name),
		        escape(page, value_text(result->facts, name)));
	VALUE_EACH (section, result->root, "sections")
		if (verbose || !json_is_true(json_object_get(section, "detail")))
			print_section(page, section);
}

void print_terminal(const struct result *result, FILE *stream, bool verbose)
{
	print_all(&(struct page){ result->region, stream, false }, result, verbose);
}

void print_markdown(const struct result *result, FILE *stream)
{
	print_all(&(struct page){ result->region, stream, true }, result, true);
}
