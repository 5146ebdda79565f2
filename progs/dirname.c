#include "lib/prog.h"

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "", "PATH...");
	operands_expect(argv, 1, INT_MAX);
	for (; *argv; argv++) {
		size_t size = path_last(*argv) - *argv;

		while (size && (*argv)[size - 1] == '/')
			size--;
		out_bytes(*argv, size);
		out_line(size ? "" : **argv == '/' ? "/" : ".");
	}
	return finish();
}
