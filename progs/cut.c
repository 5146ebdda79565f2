#include "lib/reader.h"
#include "lib/scan.h"

/* Positions count from 1, and both ends are included. */
struct range {
	count_t first, last;
};

/* Sorted by their starts. The last lies beyond every line. */
static struct range *ranges;
static char delimiter = '\t';

static int range_compare(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return (a->first > b->first) - (a->first < b->first);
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
}

/* Positions must be asked for in rising order, with *range starting at the first. */
static bool is_selected(const struct range **range, count_t position)
{
	while (position > (*range)->last)
		++*range;
	return (position >= (*range)->first) != (option['C'] != 0);
}

static void cut_characters(const char *line, size_t size, bool utf8)
{
	const struct range *range = ranges;
	count_t position = 0;

	for (size_t i = 0; i < size; i++) {
		position += !utf8 || !i || (line[i] & 0xc0) != 0x80;
		if (is_selected(&range, position))
			out_char(line[i]);
	}
	out_char('\n');
}

static void cut_fields(const char *line, size_t size)
{
	const struct range *range = ranges;
	const char *end = line + size;
	bool any = false;

	if (!memchr(line, delimiter, size)) {
		if (!option['s'])
			out_bytes(line, size + 1);
		return;
	}
	for (count_t position = 1; line <= end && (option['C'] || range->first <= COUNT_MAX);
	     position++) {
		const char *stop = line;

		while (stop < end && *stop != delimiter)
			stop++;
		if (is_selected(&range, position)) {
			if (any && option['O'])
				out_text(option_value['O']);
			else if (any)
				out_char(delimiter);
			out_bytes(line, stop - line);
			any = true;
		}
		line = stop + 1;
	}
	out_char('\n');
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(
		argv,
		"b:(bytes)C(complement)c:(characters)d:(delimiter)f:(fields)nO:(output-delimiter)s",
		"-b LIST | -c LIST | -f LIST [-s] [-d CHARACTER] [--complement] [FILE...]");
	if (!!option['b'] + !!option['c'] + !!option['f'] != 1 ||
	    (!option['f'] && option_last("dOs")))
		usage();
	if (option['d']) {
		delimiter = option_value['d'][0];
		if (delimiter && option_value['d'][1])
			die("the delimiter must be a single byte");
	}
	read_list(option_value[option_last("bcf")]);
	bool utf8 = option['c'] && locale_is_utf8();
	for (argv = operands_or(argv, "-"); *argv; argv++) {
		int fd = input_open(*argv);
		struct reader reader;
		size_t size;

		if (fd < 0)
			continue;
		reader_start(&reader, fd, *argv);
		for (const char *line; (line = reader_line(&reader, &size));) {
			if (option['f'])
				cut_fields(line, size);
			else
				cut_characters(line, size, utf8);
		}
		reader_stop(&reader);
		input_close(fd);
	}
	return finish();
}
