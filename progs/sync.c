#include "lib/prog.h"

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "d(data)f(file-system)", "[-d | -f] [FILE...]");
	if (!operands_expect(argv, option['d'] != 0, INT_MAX))
		sync();
	for (; *argv; argv++) {
		int fd = open(*argv, O_RDONLY | O_NONBLOCK | O_NOCTTY);

		if (fd < 0)
			fd = open(*argv, O_WRONLY | O_NONBLOCK | O_NOCTTY);
		if (fd < 0 || (option['f'] ? syncfs(fd) : option['d'] ? fdatasync(fd) : fsync(fd)))
			fail_on(*argv);
		input_close(fd);
	}
	return finish();
}
