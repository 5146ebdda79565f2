#include "lib/ends.h"

int main(int argc, char **argv)
{
	struct cut cut;

	(void)argc;
	argv = ends_parse(argv, "c:(bytes)n:(lines)qv",
	                  "[-qv] [-n [-]LINES | -c [-]BYTES] [FILE...]", &cut);
	for (char **path = argv; *path; path++) {
		struct stream input = { input_open(*path), *path };

		if (input.fd < 0)
			continue;
		ends_heading(*path, argv[1]);
		(cut.sign == '-' ? ends_from_end : ends_from_start)(input, cut, true);
		input_close(input.fd);
	}
	return finish();
}
