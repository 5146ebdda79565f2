#include "ends.h"
#include "scan.h"

static char block[BLOCK_ROOM];

char **ends_parse(char **argv, const char *letters, const char *synopsis, struct cut *cut)
{
	char *first = argv[0] ? argv[1] : NULL, *count = "10";

	if (first && (*first == '-' || (*first == '+' && strchr(letters, 'f'))) &&
	    is_digit(first[1])) {
		char *rest = first + 1 + strspn(first + 1, "0123456789");

		count = first + (*first == '-');
		option['c'] = *rest == 'c';
		char *suffix = rest + (*rest == 'c' || *rest == 'l');
		option['f'] = *suffix == 'f' && strchr(letters, 'f');
		if (suffix[option['f']])
			die("invalid number '%s'", first);
		*rest = '\0';
		argv++;
	}
	argv = options_parse(argv, letters, synopsis);
	int unit = option_last("nc");
	if (unit && option_value[unit])
		count = option_value[unit];
	cut->bytes = unit == 'c';
	cut->sign = *count == '+' || *count == '-' ? *count++ : 0;
	cut->count = size_or_die(count);
	return operands_or(argv, "-");
}

void ends_heading(const char *path, bool several)
{
	static bool any;

	if (option_last("qv") ? option_last("qv") == 'q' : !several)
		return;
	out_format("%s==> %s <==\n", any ? "\n" : "", strcmp(path, "-") ? path : "standard input");
	out_flush();
	any = true;
}

/* How much of the data the next *left lines take up. Subtracts those that it found. */
static size_t lines_forward(const char *data, size_t size, count_t *left)
{
	size_t lines = scan_count(data, size, '\n'), at = 0;

	if (lines < *left) {
		*left -= lines;
		return size;
	}
	while (*left)
		*left -= data[at++] == '\n';
	return at;
}

void ends_from_start(struct stream input, struct cut cut, bool before)
{
	if (cut.bytes && before) {
		pour(input, STANDARD_OUTPUT, cut.count);
		return;
	}
	if (cut.bytes && lseek(input.fd, cut.count, SEEK_CUR) >= 0)
		cut.count = 0;
	while (cut.count) {
		size_t want = cut.bytes && cut.count < sizeof block ? cut.count : sizeof block;
		ssize_t got = read_some(input.fd, block, want, input.name);

		if (got <= 0)
			return;
		ssize_t used = cut.bytes ? got : (ssize_t)lines_forward(block, got, &cut.count);
		cut.count -= cut.bytes ? used : 0;
		out_through(before ? block : block + used, before ? used : got - used);
		/* The next program to read a shared input starts where this one stopped. */
		if (before && used < got)
			lseek(input.fd, used - got, SEEK_CUR);
	}
	if (!before)
		pour(input, STANDARD_OUTPUT, COUNT_MAX);
}

/*
 * Where the last cut->count units of the data start. Subtracts those that it found. A newline at
 * the very end of the input starts no line.
 */
static size_t units_back(const char *data, size_t size, struct cut *cut, bool at_end)
{
	if (cut->bytes || !cut->count)
		return cut->count < size ? size - cut->count : 0;
	for (size -= at_end && size; size; size--)
		if (data[size - 1] == '\n' && !--cut->count)
			break;
	return size;
}

/* Finds the cut by reading backwards. False if the input does not allow that. */
static bool seek_from_end(struct stream input, struct cut cut, bool before)
{
	off_t start = lseek(input.fd, 0, SEEK_CUR), end, place;
	struct stat st;

	/* Small files include those of /proc and /sys, whose sizes are not to be believed. */
	if (start < 0 || fstat(input.fd, &st) ||
	    !(S_ISBLK(st.st_mode) || (S_ISREG(st.st_mode) && st.st_size > BLOCK_ROOM)))
		return false;
	place = end = lseek(input.fd, 0, SEEK_END);
	if (cut.bytes)
		place -= cut.count;
	while (!cut.bytes && cut.count && place > start) {
		ssize_t size = place - start < BLOCK_ROOM ? place - start : BLOCK_ROOM;

		errno = EIO;
		if (pread(input.fd, block, size, place - size) != size)
			return !fail_on(input.name);
		place -= size - (ssize_t)units_back(block, size, &cut, place == end);
	}
	place = place < start ? start : place;
	lseek(input.fd, before ? start : place, SEEK_SET);
	pour(input, STANDARD_OUTPUT, before ? (count_t)(place - start) : COUNT_MAX);
	return true;
}

void ends_from_end(struct stream input, struct cut cut, bool before)
{
	struct buffer held = BUFFER_ON(block);
	size_t threshold = BLOCK_ROOM / 2;

	if (seek_from_end(input, cut, before))
		return;
	for (ssize_t got = 1; got > 0;) {
		char *end = buffer_reserve(&held, BLOCK_ROOM / 2);

		got = read_some(input.fd, end, held.room - held.size, input.name);
		held.size += got > 0 ? got : 0;
		if (got > 0 && held.size < threshold)
			continue;
		struct cut left = cut;
		size_t place = units_back(held.data, held.size, &left, true);
		if (before)
			out_through(held.data, place);
		held.size -= place;
		memmove(held.data, held.data + place, held.size);
		threshold = 2 * held.size + BLOCK_ROOM / 2;
	}
	if (!before)
		out_through(held.data, held.size);
	buffer_free(&held);
}
