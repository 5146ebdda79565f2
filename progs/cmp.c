#include "lib/scan.h"

struct input {
	const char *name;
	int fd;
	char *block;
	size_t start, end;
};

/* Returns how many bytes are at hand: 0 only at the end. */
static size_t refill(struct input *input)
{
	if (input->start == input->end) {
		ssize_t got = read_some(input->fd, input->block, BLOCK_ROOM, input->name);

		if (got < 0)
			exit(failure_status);
		input->start = 0;
		input->end = got;
	}
	return input->end - input->start;
}

static void skip(struct input *input, count_t bytes)
{
	if (!bytes || lseek(input->fd, bytes, SEEK_CUR) >= 0)
		return;
	for (size_t size; bytes && (size = refill(input)); bytes -= size) {
		size = size < bytes ? size : bytes;
		input->start += size;
	}
}

/* -l lines its offsets up, for the largest there can be. */
static int offset_width(const struct input inputs[2], count_t limit)
{
	char room[NUMBER_ROOM];
	struct stat st;

	for (int i = 0; i < 2; i++) {
		if (fstat(inputs[i].fd, &st) || !S_ISREG(st.st_mode))
			continue;
		count_t left = st.st_size - lseek(inputs[i].fd, 0, SEEK_CUR);
		if (left < limit)
			limit = left;
	}
	return strlen(number_text(room, limit));
}

static bool differ(struct input inputs[2], count_t limit)
{
	struct input *a = &inputs[0], *b = &inputs[1];
	int width = option['l'] ? offset_width(inputs, limit) : 0;
	bool different = false;

	for (count_t offset = 0, line = 1; offset < limit;) {
		size_t left = refill(a), right = refill(b), size = left < right ? left : right;
		const char *first = a->block + a->start, *second = b->block + b->start;

		if (!size) {
			if (left != right && !option['s'])
				notice("EOF on %s after byte %llu", left ? b->name : a->name,
				       offset);
			return different || left != right;
		}
		size = size < limit - offset ? size : limit - offset;
		size_t equal = scan_equal(first, second, size);
		if (!option_last("ls"))
			line += scan_count(first, equal, '\n');
		if (equal < size && !option['l']) {
			if (!option['s'])
				out_format("%s %s differ: char %llu, line %llu\n", a->name, b->name,
				           offset + equal + 1, line);
			return true;
		}
		if (equal < size) {
			out_format("%*llu %3o %3o\n", width, offset + equal + 1,
			           (unsigned char)first[equal], (unsigned char)second[equal]);
			different = true;
			equal++;
		}
		offset += equal;
		a->start += equal;
		b->start += equal;
	}
	return different;
}

int main(int argc, char **argv)
{
	static char blocks[2][BLOCK_ROOM];
	struct input inputs[2];

	(void)argc;
	failure_status = 2;
	argv = options_parse(argv, "i:ln:s(silent)",
	                     "[-l | -s] [-i SKIP[:SKIP]] [-n LIMIT] FILE [FILE [SKIP [SKIP]]]");
	int count = operands_expect(argv, 1, 4);
	if (option['l'] && option['s'])
		die("-l and -s exclude each other");
	char *skips = option_value['i'], *skip_text = NULL;
	for (int i = 0; i < 2; i++) {
		const char *name = i < count ? argv[i] : "-";

		inputs[i] =
			(struct input){ .name = name, .fd = input_open(name), .block = blocks[i] };
		if (inputs[i].fd < 0)
			return failure_status;
		skip_text = skips ? strsep(&skips, ":") : skip_text;
		if (skip_text || i + 2 < count)
			skip(&inputs[i], size_or_die(i + 2 < count ? argv[i + 2] : skip_text));
	}
	bool different = inputs[0].fd != inputs[1].fd &&
	                 differ(inputs, option['n'] ? size_or_die(option_value['n']) : COUNT_MAX);
	return finish() + different;
}
