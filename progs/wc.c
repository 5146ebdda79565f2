#include "lib/scan.h"

enum { LINES, WORDS, CHARACTERS, BYTES, LONGEST, KINDS };

static bool wanted[KINDS], utf8;
static int width = 1;

/* Follows the cursor of a terminal. Every UTF-8 character is taken to be one column wide. */
static void measure_lines(const char *data, size_t size, count_t *column, count_t *longest)
{
	for (size_t i = 0; i < size; i++) {
		unsigned char c = data[i];

		if (c == '\n' || c == '\r' || c == '\f')
			*column = 0;
		else if (c == '\t')
			*column += 8 - *column % 8;
		else
			*column += (c >= ' ' && c <= '~') || (utf8 && c >= 0xc2);
		if (*column > *longest)
			*longest = *column;
	}
}

static void count(int fd, const char *path, count_t counts[KINDS])
{
	static char block[BLOCK_ROOM];
	bool inside = false;
	count_t column = 0;
	struct stat st;

	/* The size of a file under /proc or /sys is a guess, so the last block is always read. */
	if (!wanted[LINES] && !wanted[WORDS] && !wanted[CHARACTERS] && !wanted[LONGEST] &&
	    !fstat(fd, &st) && S_ISREG(st.st_mode)) {
		off_t skip = st.st_size - BLOCK_ROOM - lseek(fd, 0, SEEK_CUR);

		if (skip > 0 && lseek(fd, skip, SEEK_CUR) >= 0)
			counts[BYTES] = skip;
	}
	for (ssize_t got; (got = read_some(fd, block, sizeof block, path)) > 0;) {
		if (wanted[LINES])
			counts[LINES] += scan_count(block, got, '\n');
		if (wanted[WORDS])
			counts[WORDS] += scan_words(block, got, &inside);
		if (wanted[LONGEST])
			measure_lines(block, got, &column, &counts[LONGEST]);
		counts[CHARACTERS] += utf8 ? scan_characters(block, got) : (size_t)got;
		counts[BYTES] += got;
	}
}

static void show(const count_t counts[KINDS], const char *name)
{
	const char *separator = "";

	for (int kind = 0; kind < KINDS; kind++) {
		if (wanted[kind]) {
			out_text(separator);
			out_number(counts[kind], width);
			separator = " ";
		}
	}
	if (name)
		out_char(' ');
	out_line(name ? name : "");
}

/* No count exceeds the files' total size, which so gives a width that lines the columns up. */
static void choose_width(char **paths)
{
	char room[NUMBER_ROOM];
	count_t total = 0;
	struct stat st;

	/* Beyond this many files the columns are not worth a stat of each. */
	if (operands_expect(paths, 1, INT_MAX) > 1000) {
		width = 7;
		return;
	}
	for (; *paths; paths++) {
		if (strcmp(*paths, "-") ? stat(*paths, &st) : fstat(STDIN_FILENO, &st))
			continue;
		if (S_ISREG(st.st_mode))
			total += st.st_size;
		else
			width = 7;
	}
	int digits = strlen(number_text(room, total));
	if (digits > width)
		width = digits;
}

int main(int argc, char **argv)
{
	count_t totals[KINDS] = { 0 };
	int columns = 0;

	(void)argc;
	argv = options_parse(argv, "c(bytes)L(max-line-length)l(lines)m(chars)w(words)",
	                     "[-cLlmw] [FILE...]");
	char **paths = operands_or(argv, "-");
	for (int kind = 0; kind < KINDS; kind++) {
		wanted[kind] = option_last("lwmcL") ? option[(int)"lwmcL"[kind]]
		                                    : kind != CHARACTERS && kind != LONGEST;
		columns += wanted[kind];
	}
	utf8 = (wanted[CHARACTERS] || wanted[LONGEST]) && locale_is_utf8();
	if (columns > 1 || paths[1])
		choose_width(paths);
	for (char **path = paths; *path; path++) {
		count_t counts[KINDS] = { 0 };
		int fd = input_open(*path);

		if (fd < 0)
			continue;
		count(fd, *path, counts);
		input_close(fd);
		show(counts, *argv ? *path : NULL);
		for (int kind = 0; kind < LONGEST; kind++)
			totals[kind] += counts[kind];
		if (counts[LONGEST] > totals[LONGEST])
			totals[LONGEST] = counts[LONGEST];
	}
	if (paths[1])
		show(totals, "total");
	return finish();
}
