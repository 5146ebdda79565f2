/* Size reports as tables, and the difference between two. */
#include "inspect/size.h"

enum { DUPLICATES_SHOWN = 10 };

static const char *const columns[] = { "exclusive", "shared", "saving", "alone",
	                               "text",      "rodata", "data",   "bss" };

struct row {
	json_int_t weight;
	size_t position;
	const json_t *value;
};

VEC_NAMED(rows, struct row);

static int by_weight(const void *a, const void *b)
{
	const struct row *x = a, *y = b;

	return x->weight != y->weight ? ORDER(y->weight, x->weight)
	                              : ORDER(x->position, y->position);
}

static json_int_t bytes_of(const json_t *program)
{
	return size_number(program, "exclusive") + size_number(program, "shared");
}

static void print_numbers(const char *name, const json_int_t *numbers)
{
	printf("%-16s", name);
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		printf(" %9lld", numbers[i]);
	putchar('\n');
}

static void print_programs(struct region *region, const json_t *report, size_t limit)
{
	json_int_t totals[COUNT_OF(columns)] = {}, rest[COUNT_OF(columns)] = {};
	struct rows rows = {};

	VALUE_EACH (program, report, "programs")
		VEC_PUSH(region, &rows, (struct row){ bytes_of(program), rows.count, program });
	VEC_SORT(&rows, by_weight);
	printf("%-16s", "program");
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		printf(" %9s", columns[i]);
	putchar('\n');
	for (size_t row = 0; row < rows.count; row++) {
		json_int_t numbers[COUNT_OF(columns)];
		bool shown = !limit || row < limit;

		for (size_t i = 0; i < COUNT_OF(columns); i++) {
			totals[i] += numbers[i] = size_number(rows.items[row].value, columns[i]);
			rest[i] += shown ? 0 : numbers[i];
		}
		if (shown)
			print_numbers(value_text(rows.items[row].value, "name"), numbers);
	}
	if (limit && rows.count > limit)
		print_numbers(region_printf(region, "(%zu more)", rows.count - limit), rest);
	print_numbers("all", totals);
	printf("\n%-16s %9lld\n", "programs", totals[0] + totals[1]);
}

static void print_duplicates(const json_t *duplicates, size_t limit)
{
	json_int_t wasted = 0;

	for (size_t i = 0; i < json_array_size(duplicates); i++)
		wasted += size_number(json_array_get(duplicates, i), "wasted");
	if (!wasted)
		return;
	printf("\nStored more than once: %lld bytes in %zu names\n%9s %6s  name\n", wasted,
	       json_array_size(duplicates), "bytes", "copies");
	for (size_t i = 0; i < json_array_size(duplicates) && i < limit; i++) {
		const json_t *row = json_array_get(duplicates, i);

		printf("%9lld %6lld  %s (%s): %s\n", size_number(row, "wasted"),
		       size_number(row, "copies"), value_text(row, "name"),
		       value_text(row, "source"), value_text(row, "reason"));
	}
}

void size_print(struct region *region, const json_t *report, size_t limit)
{
	json_t *overhead = json_object_get(report, "overhead"), *bytes;
	const char *name;

	print_programs(region, report, limit);
	json_object_foreach (overhead, name, bytes)
		printf("%-16s %9lld\n", name, json_integer_value(bytes));
	printf("%-16s %9lld\n", "file", size_number(report, "file"));
	print_duplicates(json_object_get(report, "duplicates"), limit ? limit : DUPLICATES_SHOWN);
}

static void set_part(json_t *parts, const char *name, const char *side, json_int_t bytes)
{
	if (!json_object_get(parts, name))
		json_object_set_new(parts, name,
		                    json_pack("{ss si si}", "name", name, "before", 0, "after", 0));
	json_object_set_new(json_object_get(parts, name), side, json_integer(bytes));
}

/* Puts each part's bytes in the object for its name, under the given side. */
static void tally(struct region *region, json_t *parts, const json_t *report, const char *side)
{
	json_t *overhead = json_object_get(report, "overhead"), *bytes;
	const char *name;

	VALUE_EACH (program, report, "programs")
		set_part(parts, value_text(program, "name"), side, bytes_of(program));
	/* No program's name has a slash, so these cannot clash. */
	json_object_foreach (overhead, name, bytes)
		set_part(parts, region_printf(region, "overhead/%s", name), side,
		         json_integer_value(bytes));
}

json_t *size_compare(struct region *region, const json_t *before, const json_t *after)
{
	json_t *parts = value_own(region, json_object()), *changes = json_array(), *part;
	struct rows rows = {};
	const char *name;

	tally(region, parts, before, "before");
	tally(region, parts, after, "after");
	json_object_foreach (parts, name, part) {
		json_int_t change = size_number(part, "after") - size_number(part, "before");

		if (change)
			VEC_PUSH(region, &rows, (struct row){ llabs(change), rows.count, part });
	}
	VEC_SORT(&rows, by_weight);
	VEC_EACH (row, &rows)
		json_array_append_new(changes, json_deep_copy(row->value));
	return value_own(region, json_pack("{ss sI sI so}", "name", "file", "before",
	                                   size_number(before, "file"), "after",
	                                   size_number(after, "file"), "changes", changes));
}

static void print_change(const json_t *row)
{
	json_int_t before = size_number(row, "before"), after = size_number(row, "after");

	printf("%-20s %10lld %10lld %+10lld\n", value_text(row, "name"), before, after,
	       after - before);
}

void size_print_change(const json_t *change, size_t limit)
{
	const json_t *rows = json_object_get(change, "changes");

	printf("%-20s %10s %10s %10s\n", "", "before", "after", "change");
	for (size_t i = 0; i < json_array_size(rows) && (!limit || i < limit); i++)
		print_change(json_array_get(rows, i));
	print_change(change);
}
