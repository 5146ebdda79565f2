#include "lib/prog.h"

static bool remove_folder(const char *path)
{
	if (option['v'])
		out_format("rmdir: removing directory, '%s'\n", path);
	if (!rmdir(path))
		return true;
	return !(option['I'] && errno == ENOTEMPTY) && fail_on(path);
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "I(ignore-fail-on-non-empty)p(parents)v",
	                     "[-pv] [--ignore-fail-on-non-empty] DIRECTORY...");
	operands_expect(argv, 1, INT_MAX);
	for (; *argv; argv++) {
		char *path = *argv;

		while (remove_folder(path) && option['p']) {
			size_t size = path_last(path) - path;

			while (size && path[size - 1] == '/')
				size--;
			if (!size)
				break;
			path[size] = '\0';
		}
	}
	return finish();
}
