/* A result for other programs: JSON and CSV. */
#include "base/map.h"
#include "result/print.h"

#include <string.h>

void print_json(const struct result *result, FILE *stream)
{
	json_dumpf(result->root, stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
	fputc('\n', stream);
}

/* A leading apostrophe keeps a spreadsheet from taking the text for a formula. */
static void print_field(FILE *stream, const char *text)
{
	bool formula = *text && strchr("=+-@\t\r", *text) && text[1];
	bool quoted = formula || strpbrk(text, "\",\r\n");

	fputs(formula ? "\"'" : quoted ? "\"" : "", stream);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', stream);
		fputc(*text, stream);
	}
	fputs(quoted ? "\"" : "", stream);
}

static void print_value(FILE *stream, const json_t *value)
{
	fputc(',', stream);
	if (json_is_number(value))
		fprintf(stream, "%.12g", json_number_value(value));
	else if (json_is_string(value))
		print_field(stream, json_string_value(value));
}

void print_csv(const struct result *result, FILE *stream)
{
	struct words names = {};
	struct map seen = {};

	fputs("table", stream);
	VALUE_EACH (table, result->root, "sections") {
		VALUE_EACH (column, table, "columns") {
			const char *name = value_text(column, "name");

			if (map_get(&seen, name))
				continue;
			map_put(result->region, &seen, name, name);
			words_add(result->region, &names, name);
			print_value(stream, json_object_get(column, "name"));
		}
	}
	fputc('\n', stream);
	VALUE_EACH (table, result->root, "sections") {
		VALUE_EACH (row, table, "rows") {
			print_field(stream, value_text(table, "id"));
			VEC_EACH (name, &names)
				print_value(stream, json_object_get(row, *name));
			fputc('\n', stream);
		}
	}
}

static void print_series(const json_t *series, FILE *stream)
{
	size_t rounds = json_array_size(json_object_get(series, metric_names[WALL]));

	for (size_t round = 0; round < rounds; round++) {
		print_field(stream, value_text(series, "name"));
		print_value(stream, json_object_get(series, "build"));
		fprintf(stream, ",%zu", round + 1);
		for (int metric = 0; metric < METRIC_COUNT; metric++)
			print_value(stream,
			            json_array_get(json_object_get(series, metric_names[metric]),
			                           round));
		fputc('\n', stream);
	}
}

void print_runs(const struct result *result, FILE *stream)
{
	fputs("command,build,round", stream);
	for (int metric = 0; metric < METRIC_COUNT; metric++)
		fprintf(stream, ",%s", metric_names[metric]);
	fputc('\n', stream);
	VALUE_EACH (section, result->root, "sections")
		VALUE_EACH (series, section, "series")
			print_series(series, stream);
}
