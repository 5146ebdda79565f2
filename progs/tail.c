#include "lib/ends.h"

#include <poll.h>

/* With -F: moves on to the file that now has the name. */
static void reopen(struct stream *input)
{
	struct stat now, held;

	if (!strcmp(input->name, "-") || stat(input->name, &now) || !S_ISREG(now.st_mode) ||
	    (input->fd >= 0 && !fstat(input->fd, &held) && same_file(&now, &held)))
		return;
	input_close(input->fd);
	input->fd = open(input->name, O_RDONLY);
}

static void show_news(const struct stream *input, const struct stream **last, bool several)
{
	char first[512];
	struct stat st;

	if (!fstat(input->fd, &st) && S_ISREG(st.st_mode) &&
	    st.st_size < lseek(input->fd, 0, SEEK_CUR)) {
		notice("%s: file truncated", input->name);
		lseek(input->fd, 0, SEEK_SET);
	}
	ssize_t got = read_some(input->fd, first, sizeof first, input->name);
	if (got < 0)
		exit(finish());
	if (!got)
		return;
	if (*last != input)
		ends_heading(input->name, several);
	*last = input;
	out_through(first, got);
	pour(*input, STANDARD_OUTPUT, COUNT_MAX);
}

static void follow(struct stream *inputs, int count)
{
	const struct stream *last = &inputs[count - 1];
	struct pollfd output = { .fd = STDOUT_FILENO };

	/* With no events asked for, poll sleeps unless the reader of the output has gone. */
	while (poll(&output, 1, 250) <= 0) {
		for (int i = 0; i < count; i++) {
			if (inputs[i].fd >= 0)
				show_news(&inputs[i], &last, count > 1);
			if (option['F'])
				reopen(&inputs[i]);
		}
	}
}

static bool can_follow(struct stream input)
{
	struct stat st;

	return option_last("Ff") && input.fd >= 0 && !fstat(input.fd, &st) &&
	       !S_ISDIR(st.st_mode) && (S_ISREG(st.st_mode) || input.fd != STDIN_FILENO);
}

int main(int argc, char **argv)
{
	static struct buffer inputs;
	bool following = false;
	struct cut cut;

	(void)argc;
	argv = ends_parse(argv, "c:(bytes)Ff(follow)n:(lines)qv",
	                  "[-Ffqv] [-n [+]LINES | -c [+]BYTES] [FILE...]", &cut);
	if (!cut.count && cut.sign != '+' && !option_last("Ff"))
		return 0;
	cut.count -= cut.sign == '+' && cut.count;
	for (char **path = argv; *path; path++) {
		struct stream input = { input_open(*path), *path };

		if (input.fd >= 0 && feeds_itself(input.fd)) {
			fail("%s: input file is output file", *path);
			input_close(input.fd);
			continue;
		}
		if (input.fd >= 0) {
			ends_heading(*path, argv[1]);
			(cut.sign == '+' ? ends_from_start : ends_from_end)(input, cut, false);
		}
		following |= can_follow(input) || (option['F'] && input.fd < 0);
		if (!can_follow(input)) {
			input_close(input.fd);
			input.fd = -1;
		}
		if (option_last("Ff"))
			buffer_add(&inputs, &input, sizeof input);
	}
	if (following)
		follow((struct stream *)inputs.data, inputs.size / sizeof(struct stream));
	return finish();
}
