#include "lib/prog.h"

#include <sys/klog.h>

enum { LOG_READ_ALL = 3, LOG_READ_CLEAR = 4, LOG_CLEAR = 5, LOG_CONSOLE_LEVEL = 8, LOG_SIZE = 10 };

static int control(int action, char *text, int size)
{
	int result = klogctl(action, text, size);

	if (result < 0)
		die_on("kernel log");
	return result;
}

static const char *skip_field(const char *line, char open, char close)
{
	const char *end = *line == open ? strchr(line, close) : NULL;

	return end ? end + 1 : line;
}

static void show_log(void)
{
	/* As text the log is longer than it is in the kernel. */
	int room = 2 * control(LOG_SIZE, NULL, 0);
	char *text = allocate(room + 1), *rest = text;

	control(option['c'] ? LOG_READ_CLEAR : LOG_READ_ALL, text, room);
	while (rest && *rest) {
		const char *line = strsep(&rest, "\n");

		if (!option['r'])
			line = skip_field(line, '<', '>');
		if (option['t'] && *line == '[') {
			line = skip_field(line, '[', ']');
			line += *line == ' ';
		}
		out_line(line);
	}
	free(text);
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "Ccn:rt", "[-Ccrt] [-n LEVEL]");
	operands_expect(argv, 0, 0);
	if (option['n'])
		control(LOG_CONSOLE_LEVEL, NULL, number_or_die(option_value['n'], 8));
	else if (option['C'])
		control(LOG_CLEAR, NULL, 0);
	else
		show_log();
	return finish();
}
