/* A result as one HTML page. */
#include "base/map.h"
#include "result/print.h"
#include "result/svg.h"

/* Distributions past these many are folded away. */
enum { OPEN_PICTURES = 3 };

static const char head[] =
	"<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
	"<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
	"<title>crunchbench report</title>\n<style>\n"
	"body { font: 14px/1.45 sans-serif; color: #222; background: #fff; max-width: 1100px;"
	" margin: 2em auto; padding: 0 1em }\n"
	"h2 { font-size: 1.15em; margin: 1.8em 0 .5em }\n"
	"dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 1em }\n"
	"dt { color: #666 } dd { margin: 0 }\n"
	"div { overflow-x: auto } svg { max-width: 100%; height: auto; margin-top: .6em }\n"
	"table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
	"th, td { padding: .2em .7em; text-align: left; white-space: nowrap }\n"
	"th { border-bottom: 1px solid #888 } tbody tr:nth-child(even) { background: #f4f6f7 }\n"
	".n { text-align: right } summary { cursor: pointer; margin-top: .6em }\n"
	"</style>\n<h1>crunchbench report</h1>\n";

static const char *text_of(struct region *region, const json_t *object, const char *key)
{
	return markup_escape(region, value_text(object, key));
}

static const char *class_of(const json_t *column)
{
	return json_object_get(column, "decimals") ? " class='n'" : "";
}

static void print_table(struct region *region, const json_t *table, FILE *stream)
{
	fputs("<div><table>\n<thead><tr>", stream);
	VALUE_EACH (column, table, "columns")
		fprintf(stream, "<th%s>%s</th>", class_of(column), text_of(region, column, "name"));
	fputs("</tr></thead>\n<tbody>\n", stream);
	VALUE_EACH (row, table, "rows") {
		fputs("<tr>", stream);
		VALUE_EACH (column, table, "columns")
			fprintf(stream, "<td%s>%s</td>", class_of(column),
			        markup_escape(region, value_cell(region, row, column)));
		fputs("</tr>\n", stream);
	}
	fputs("</tbody></table></div>\n", stream);
	svg_bars(region, table, stream);
}

/* The builds of one command share a picture; commands that have no builds all share one. */
static void print_distributions(struct region *region, const json_t *section, FILE *stream)
{
	struct map drawn = {};

	VALUE_EACH (series, section, "series") {
		const char *name = value_text(series, "name");

		if (value_is(series, "build", "")) {
			svg_distributions(region, section, nullptr, stream);
			return;
		}
		if (map_get(&drawn, name))
			continue;
		map_put(region, &drawn, name, name);
		fprintf(stream, "<details%s><summary>%s</summary>\n",
		        map_count(&drawn) <= OPEN_PICTURES ? " open" : "",
		        markup_escape(region, name));
		svg_distributions(region, section, name, stream);
		fputs("</details>\n", stream);
	}
}

static void print_section(struct region *region, const json_t *section, FILE *stream)
{
	bool folded = value_is(section, "kind", "table") &&
	              json_is_true(json_object_get(section, "detail"));

	if (value_is(section, "kind", "note")) {
		fprintf(stream, "<p>%s</p>\n", text_of(region, section, "text"));
		return;
	}
	if (value_is(section, "kind", "table") &&
	    !json_array_size(json_object_get(section, "rows")))
		return;
	fprintf(stream, folded ? "<details><summary>%s</summary>\n" : "<h2>%s</h2>\n",
	        text_of(region, section, "title"));
	if (value_is(section, "kind", "table"))
		print_table(region, section, stream);
	else if (value_is(section, "kind", "samples"))
		print_distributions(region, section, stream);
	else if (value_is(section, "kind", "pages"))
		svg_page_maps(region, section, stream);
	fputs(folded ? "</details>\n" : "", stream);
}

void print_html(const struct result *result, FILE *stream)
{
	struct region *region = result->region;
	const char *name;
	json_t *fact;

	fprintf(stream, "%s<dl>\n", head);
	json_object_foreach (result->facts, name, fact)
		fprintf(stream, "<dt>%s</dt><dd>%s</dd>\n", markup_escape(region, name),
		        text_of(region, result->facts, name));
	fputs("</dl>\n", stream);
	/* The long runs of distributions go last, after what they explain. */
	for (int last = 0; last < 2; last++)
		VALUE_EACH (section, result->root, "sections")
			if (last == (value_is(section, "kind", "samples") &&
			             !json_is_true(json_object_get(section, "plotted"))))
				print_section(region, section, stream);
	fputs("</html>\n", stream);
}
