#include "lib/prog.h"

static void show(const char *path, const char *suffix)
{
	const char *last = path_last(path);
	size_t size = *last == '/' ? 1 : strcspn(last, "/"), extra = suffix ? strlen(suffix) : 0;

	if (extra && extra < size && !memcmp(last + size - extra, suffix, extra))
		size -= extra;
	out_bytes(last, size);
	out_char('\n');
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "+as:(suffix)", "PATH [SUFFIX] | -a [-s SUFFIX] PATH...");
	operands_expect(argv, 1, option_last("as") ? INT_MAX : 2);
	if (!option_last("as"))
		show(argv[0], argv[1]);
	else
		for (; *argv; argv++)
			show(*argv, option_value['s']);
	return finish();
}
