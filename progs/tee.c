#include "lib/pour.h"

#include <signal.h>

int main(int argc, char **argv)
{
	static char block[BLOCK_ROOM];
	static struct stream first[8];
	struct buffer list = BUFFER_ON(first);
	struct stat source, st;

	(void)argc;
	argv = options_parse(argv, "a(append)i", "[-ai] [FILE...]");
	if (option['i'])
		signal(SIGINT, SIG_IGN);
	bool from_file =
		*argv && !fstat(STDIN_FILENO, &source) && S_ISREG(source.st_mode) && source.st_size;
	buffer_add(&list, &(struct stream){ STDOUT_FILENO, "standard output" }, sizeof *first);
	for (; *argv; argv++) {
		if (from_file && !stat(*argv, &st) && same_file(&st, &source)) {
			fail("%s: input file is output file", *argv);
			continue;
		}
		struct stream output = {
			output_open(AT_FDCWD, *argv,
			            O_WRONLY | O_CREAT | (option['a'] ? O_APPEND : O_TRUNC), 0666),
			*argv
		};
		if (output.fd < 0)
			fail_on(*argv);
		else
			buffer_add(&list, &output, sizeof output);
	}
	struct stream *outputs = (struct stream *)list.data;
	size_t count = list.size / sizeof *outputs, working = count;
	for (ssize_t got; working && (got = read_some(STDIN_FILENO, block, sizeof block,
	                                              "standard input")) > 0;) {
		for (size_t i = 0; i < count; i++) {
			if (outputs[i].fd >= 0 && !write_all(outputs[i].fd, block, got)) {
				fail_on(outputs[i].name);
				outputs[i].fd = -1;
				working--;
			}
		}
	}
	for (size_t i = 0; i < count; i++)
		if (outputs[i].fd >= 0 && close(outputs[i].fd))
			fail_on(outputs[i].name);
	buffer_free(&list);
	return finish();
}
