#include "lib/reader.h"
#include "lib/scan.h"

/* The options that have no letter, as main numbers them. */
enum { COMPLEMENT = 1, OUTPUT_DELIMITER };

/* Positions count from 1, and both ends are included. */
struct range {
	count_t first, last;
};

/* Sorted, and none overlaps another. The last lies beyond every line. */
static struct range *ranges;
static char delimiter = '\t', newline = '\n';

static int range_compare(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return (a->first > b->first) - (a->first < b->first);
}

/* Joins ranges that overlap. Those that only touch stay apart, for --output-delimiter. */
static void merge_ranges(size_t count)
{
	struct range *kept = ranges;

	for (size_t i = 1; i < count; i++) {
		if (ranges[i].first > kept->last)
			*++kept = ranges[i];
		else if (ranges[i].last > kept->last)
			kept->last = ranges[i].last;
	}
}

static void read_list(const char *text)
{
	static struct range first[16];
	struct buffer list = BUFFER_ON(first);
	const char *at = text;

	do {
		struct range range = { 1, COUNT_MAX };
		bool valid = *at == '-' ? is_digit(at[1]) : number_scan(&at, 10, &range.first);

		if (*at != '-')
			range.last = range.first;
		else if (is_digit(*++at))
			valid &= number_scan(&at, 10, &range.last);
		if (!valid || !range.first || range.last < range.first ||
		    (*at && !strchr(", \t", *at)))
			die("invalid list '%s'", text);
		buffer_add(&list, &range, sizeof range);
	} while (*at++);
	buffer_add(&list, &(struct range){ COUNT_MAX + 1, COUNT_MAX + 1 }, sizeof *ranges);
	ranges = (struct range *)list.data;
	qsort(ranges, list.size / sizeof *ranges, sizeof *ranges, range_compare);
	merge_ranges(list.size / sizeof *ranges);
}

static void take_option(int letter, char *value)
{
	if (!strchr("bcf", letter))
		return;
	if (ranges)
		die("only one list may be given");
	read_list(value);
}

/* Positions must be asked for in rising order, with *range starting at the first. */
static bool is_selected(const struct range **range, count_t position)
{
	while (position > (*range)->last)
		++*range;
	return (position >= (*range)->first) != (option[COMPLEMENT] != 0);
}

static void show_delimiter(void)
{
	const char *text = option_value[OUTPUT_DELIMITER];

	if (text && *text)
		out_text(text);
	else
		out_char(text ? '\0' : delimiter);
}

static void cut_characters(const char *line, size_t size, bool utf8)
{
	const struct range *range = ranges, *shown = NULL;
	count_t position = 0;

	for (size_t i = 0; i < size; i++) {
		position += !utf8 || !i || (line[i] & 0xc0) != 0x80;
		if (!is_selected(&range, position))
			continue;
		if (shown && shown != range && option[OUTPUT_DELIMITER])
			show_delimiter();
		shown = range;
		out_char(line[i]);
	}
	out_char(newline);
}

/* A line that is not `divided` has no fields. */
static void cut_fields(const char *line, size_t size, bool divided)
{
	const struct range *range = ranges;
	const char *end = line + size;
	bool any = false;

	if (!divided) {
		if (!option['s'])
			out_bytes(line, size + 1);
		return;
	}
	for (count_t position = 1; line <= end && (option[COMPLEMENT] || range->first <= COUNT_MAX);
	     position++) {
		const char *stop = line;

		while (stop < end && *stop != delimiter)
			stop++;
		if (is_selected(&range, position)) {
			if (any)
				show_delimiter();
			out_bytes(line, stop - line);
			any = true;
		}
		line = stop + 1;
	}
	out_char(newline);
}

/* If what ends a line is also the delimiter, the whole input is one line. */
static void cut_whole(struct reader *reader)
{
	const struct range *range = ranges;
	struct buffer all = { 0 };

	for (; reader_fill(reader); reader->next = reader->end)
		buffer_add(&all, reader->next, reader->end - reader->next);
	/* To GNU, a lone final delimiter divides the line unless -s would then print it empty. */
	if (all.size)
		cut_fields(
			all.data, all.size - 1,
			memchr(all.data, delimiter, all.size - 1) ||
				(!reader->unfinished && (!option['s'] || is_selected(&range, 1))));
	buffer_free(&all);
}

int main(int argc, char **argv)
{
	(void)argc;
	option_hook = take_option;
	argv = options_parse(
		argv,
		"b:(bytes)c:(characters)d:(delimiter)f:(fields)ns(only-delimited)z(zero-terminated)"
		"\1(complement)\2:(output-delimiter)",
		"-b LIST | -c LIST | -f LIST [-s] [-d CHARACTER] [-z] [--complement] "
		"[--output-delimiter=TEXT] [FILE...]");
	if (!ranges || (!option['f'] && option_last("ds")))
		usage();
	if (option['d']) {
		delimiter = option_value['d'][0];
		if (delimiter && option_value['d'][1])
			die("the delimiter must be a single byte");
	}
	if (option['z'])
		newline = '\0';
	bool utf8 = option['c'] && locale_is_utf8();
	for (argv = operands_or(argv, "-"); *argv; argv++) {
		int fd = input_open(*argv);
		struct reader reader;
		size_t size;

		if (fd < 0)
			continue;
		reader_start(&reader, fd, *argv);
		reader.newline = newline;
		if (option['f'] && delimiter == newline)
			cut_whole(&reader);
		for (const char *line; (line = reader_line(&reader, &size));) {
			if (option['f'])
				cut_fields(line, size, memchr(line, delimiter, size));
			else
				cut_characters(line, size, utf8);
		}
		reader_stop(&reader);
		input_close(fd);
	}
	return finish();
}
