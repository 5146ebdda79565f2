#include "result/result.h"

#include "base/file.h"

#include <math.h>
#include <string.h>

enum { MAX_RESULT_BYTES = 256 << 20, MAX_DECIMALS = 9 };

const char *const metric_names[METRIC_COUNT] = {
	"wall_us", "user_us", "system_us", "minor_faults", "major_faults", "peak_kib", "read_kib",
};

struct result result_new(struct region *region)
{
	struct result result = { region, .facts = json_object(), .sections = json_array() };

	result.root = json_pack("{ss si so so}", "format", "crunchbench", "version", RESULT_VERSION,
	                        "facts", result.facts, "sections", result.sections);
	value_own(region, result.root);
	return result;
}

bool result_merge(struct result *result, struct diag *diag, const char *path, const char *text)
{
	json_error_t error;
	json_t *saved = json_loads(text + text_mark_length(text), 0, &error);

	if (!saved)
		return diag_error(diag, ((struct place){ path, error.line > 0 ? error.line : 0 }),
		                  "not a result saved with --json: %s", error.text);
	value_own(result->region, saved);
	if (!value_is(saved, "format", "crunchbench") ||
	    json_array_extend(result->sections, json_object_get(saved, "sections")) != 0)
		return diag_error(diag, IN_FILE(path), "not a result saved with --json");
	if (value_number(saved, "version") != RESULT_VERSION)
		return diag_error(diag, IN_FILE(path),
		                  "the result has version %g, and this crunchbench reads %d",
		                  value_number(saved, "version"), RESULT_VERSION);

	const char *name;
	json_t *facts = json_object_get(saved, "facts"), *fact;
	json_object_foreach (facts, name, fact)
		result_fact(result, name, "%s", value_text(facts, name));
	return true;
}

bool result_load(struct result *result, struct diag *diag, const char *path)
{
	const char *text = file_read(result->region, path, MAX_RESULT_BYTES, nullptr);

	if (!text)
		return diag_error(diag, IN_FILE(path), "cannot read: %m");
	return result_merge(result, diag, path, text);
}

/* A fact that differs between the parts of a result lists each of its values. */
void result_fact(struct result *result, const char *name, const char *format, ...)
{
	struct region *region = result->region;
	const char *known = value_text(result->facts, name);
	va_list args;

	va_start(args, format);
	const char *text = region_vprintf(region, format, args);
	va_end(args);
	if (strstr(region_printf(region, "; %s; ", known), region_printf(region, "; %s; ", text)))
		return;
	text = *known ? region_printf(region, "%s; %s", known, text) : text;
	json_object_set_new(result->facts, name, value_of_text(text));
}

json_t *result_section(struct result *result, const char *kind, const char *title)
{
	json_t *section = json_pack("{ss}", "kind", kind);

	if (title)
		json_object_set_new(section, "title", value_of_text(title));
	json_array_append_new(result->sections, section);
	return section;
}

void result_note(struct result *result, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *text = region_vprintf(result->region, format, args);
	va_end(args);
	json_object_set_new(result_section(result, "note", nullptr), "text", value_of_text(text));
}

static json_t *value_of_number(double number)
{
	if (!isfinite(number))
		return json_null();
	return number == rint(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
	                                                     : json_real(number);
}

static json_t *series_of(struct region *region, const struct subject *subject)
{
	json_t *series =
		json_pack("{so so so*}", "label", value_of_text(subject_label(region, subject)),
	                  "name", value_of_text(subject->name), "build",
	                  subject->build ? value_of_text(subject->build) : nullptr);

	for (int metric = 0; metric < METRIC_COUNT; metric++) {
		json_t *values = json_array();

		VEC_EACH (value, &subject->samples[metric])
			json_array_append_new(values, value_of_number(*value));
		json_object_set_new(series, metric_names[metric], values);
	}
	return series;
}

void result_trial(struct result *result, const struct trial *trial, const char *title, bool plotted)
{
	json_t *section = result_section(result, "samples", title), *series = json_array();

	json_object_set_new(section, "plotted", json_boolean(plotted));
	json_object_set_new(section, "series", series);
	VEC_EACH (subject, &trial->subjects)
		json_array_append_new(series, series_of(result->region, subject));
	VEC_EACH (fact, &trial->facts) {
		char *text = region_strdup(result->region, *fact);
		const char *name = strsep(&text, "=");

		result_fact(result, name, "%s", text ? text : "");
	}
	if (trial->facts.count) {
		result_fact(result, "rounds", "%zu", trial->subjects.items->samples[WALL].count);
		result_fact(result, "seed", "%ld", trial->timing.seed);
	}
	VEC_EACH (note, &trial->notes)
		result_note(result, "%s", *note);
}

struct table table_new(struct result *result, const char *id, const char *title)
{
	struct table table = { .section = result_section(result, "table", title) };

	json_object_set_new(table.section, "id", value_of_text(id));
	json_object_set_new(table.section, "columns", json_array());
	json_object_set_new(table.section, "rows", json_array());
	return table;
}

void table_row(struct table *table)
{
	table->row = json_object();
	json_array_append_new(json_object_get(table->section, "rows"), table->row);
}

/* Returns the column. */
static json_t *put_cell(struct table *table, const char *name, json_t *value)
{
	json_t *columns = json_object_get(table->section, "columns"), *column;
	size_t index;

	json_object_set_new(table->row, name, value);
	json_array_foreach (columns, index, column)
		if (value_is(column, "name", name))
			return column;
	column = json_pack("{ss}", "name", name);
	json_array_append_new(columns, column);
	return column;
}

void table_text(struct table *table, const char *column, const char *text)
{
	put_cell(table, column, value_of_text(text));
}

void table_number(struct table *table, const char *column, int decimals, double value)
{
	json_object_set_new(put_cell(table, column, value_of_number(value)), "decimals",
	                    json_integer(decimals));
}

void table_part(struct table *table, const char *column, int decimals, double value)
{
	json_object_set_new(put_cell(table, column, json_null()), "part", json_true());
	table_number(table, column, decimals, value);
}

void table_ratio(struct table *table, struct estimate ratio, double least_effect)
{
	table_number(table, "ratio", 3, ratio.value);
	table_number(table, "low", 3, ratio.low);
	table_number(table, "high", 3, ratio.high);
	table_text(table, "verdict", isnan(ratio.value) ? "" : stats_verdict(ratio, least_effect));
}

void table_is_detail(struct table *table)
{
	json_object_set_new(table->section, "detail", json_true());
}

double value_number(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

struct samples value_samples(struct region *region, const json_t *object, const char *key)
{
	struct samples samples = {};

	VALUE_EACH (value, object, key)
		if (json_is_number(value))
			VEC_PUSH(region, &samples, json_number_value(value));
	return samples;
}

const char *value_cell(struct region *region, const json_t *row, const json_t *column)
{
	const char *name = value_text(column, "name");
	int decimals = fmax(0, fmin(value_number(column, "decimals"), MAX_DECIMALS));

	if (json_is_number(json_object_get(row, name)))
		return region_printf(region, "%.*f", decimals, value_number(row, name));
	return value_text(row, name);
}
