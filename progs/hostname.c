#include "lib/prog.h"

#include <sys/utsname.h>

/* The first word of the file that is not in a comment. */
static char *name_from(const char *path)
{
	static struct buffer text;

	if (!file_load(path, &text))
		die_on(path);
	for (char *rest = text_start(text.data), *line; (line = strsep(&rest, "\r\n"));) {
		line += strspn(line, " \t");
		line[strcspn(line, " \t#")] = '\0';
		if (*line)
			return line;
	}
	die("%s: holds no name", path);
}

int main(int argc, char **argv)
{
	struct utsname system;

	(void)argc;
	argv = options_parse(argv, "F:(file)s(short)", "[-s] | NAME | -F FILE");
	operands_expect(argv, 0, !option_last("Fs"));
	const char *name = option['F'] ? name_from(option_value['F']) : *argv;
	if (name) {
		if (sethostname(name, strlen(name)))
			die_on(name);
		return 0;
	}
	if (uname(&system))
		die("%m");
	out_bytes(system.nodename, strcspn(system.nodename, option['s'] ? "." : ""));
	out_char('\n');
	return finish();
}
