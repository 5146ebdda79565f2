#include "lib/pour.h"

static void show_byte(unsigned char c)
{
	if (c == '\n') {
		if (option_last("AEe"))
			out_char('$');
	} else if (option_last(c == '\t' ? "ATt" : "Aetv")) {
		if (c >= 0x80)
			out_text("M-");
		c &= 0x7f;
		if (c < ' ' || c == 0x7f) {
			out_char('^');
			c ^= 0x40;
		}
	}
	out_char(c);
}

/* Lines are numbered across files, so the state outlives each call. */
static void show(int fd, const char *path)
{
	static char block[4096];
	static count_t number;
	static bool in_line, after_blank;

	for (ssize_t got; (got = read_some(fd, block, sizeof block, path)) > 0; out_flush()) {
		for (ssize_t i = 0; i < got; i++) {
			bool blank = !in_line && block[i] == '\n';

			if (blank && after_blank && option['s'])
				continue;
			if (!in_line && (option['b'] ? !blank : option['n'])) {
				out_number(++number, 6);
				out_char('\t');
			}
			after_blank = blank;
			in_line = block[i] != '\n';
			show_byte(block[i]);
		}
	}
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "AbEen(number)sTtuv", "[-AbEensTtuv] [FILE...]");
	for (argv = operands_or(argv, "-"); *argv; argv++) {
		int fd = input_open(*argv);

		if (fd < 0)
			continue;
		if (feeds_itself(fd))
			fail("%s: input file is output file", *argv);
		else if (option_last("AbEensTtv"))
			show(fd, *argv);
		else
			pour((struct stream){ fd, *argv }, STANDARD_OUTPUT, COUNT_MAX);
		input_close(fd);
	}
	return finish();
}
