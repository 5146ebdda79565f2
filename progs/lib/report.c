#include "prog.h"

int failure_status = 1;
unsigned failure_count;

static void report(const char *format, va_list arguments)
{
	char first[256];
	struct buffer line = BUFFER_ON(first);
	int error = errno;

	out_flush();
	errno = error;
	buffer_add_text(&line, program_invocation_short_name);
	buffer_add_text(&line, ": ");
	buffer_vformat(&line, format, arguments);
	/* A file's name must not drive the terminal. */
	for (size_t i = 0; i < line.size; i++)
		if ((unsigned char)line.data[i] < ' ')
			line.data[i] = '?';
	buffer_add_text(&line, "\n");
	write_all(STDERR_FILENO, line.data, line.size);
	buffer_free(&line);
	errno = error;
}

void notice(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
}

bool fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
	failure_count++;
	return false;
}

bool fail_on(const char *path)
{
	return fail("%s: %m", path);
}

void fail_on_unless(bool silent, const char *path)
{
	if (silent)
		failure_count++;
	else
		fail_on(path);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
	exit(failure_status);
}

void die_on(const char *path)
{
	die("%s: %m", path);
}

bool confirm(const char *action, const char *path)
{
	char first = 0, c;

	out_flush();
	dprintf(STDERR_FILENO, "%s: %s '%s'? ", program_invocation_short_name, action, path);
	while (read(STDIN_FILENO, &c, 1) == 1 && c != '\n')
		if (!first)
			first = c;
	return first == 'y' || first == 'Y';
}

int finish(void)
{
	out_close();
	return failure_count ? failure_status : 0;
}
