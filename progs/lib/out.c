#include "prog.h"

static char pending[16 * 1024];
static size_t pending_size;
static count_t written;

static void emit(const void *data, size_t size)
{
	written += size;
	if (!write_all(STDOUT_FILENO, data, size))
		die_on("write error");
}

void out_flush(void)
{
	size_t size = pending_size;

	pending_size = 0;
	if (size)
		emit(pending, size);
}

void out_through(const void *data, size_t size)
{
	out_flush();
	if (size)
		emit(data, size);
}

void out_close(void)
{
	out_flush();
	/* NFS and FUSE report a full disk only here. */
	if (written && close(STDOUT_FILENO))
		die_on("write error");
	written = 0;
}

count_t out_count(void)
{
	return written + pending_size;
}

void out_bytes(const void *data, size_t size)
{
	if (size > sizeof pending - pending_size)
		out_flush();
	if (size >= sizeof pending) {
		emit(data, size);
	} else if (size) {
		memcpy(pending + pending_size, data, size);
		pending_size += size;
	}
}

void out_char(int c)
{
	if (pending_size == sizeof pending)
		out_flush();
	pending[pending_size++] = c;
}

void out_text(const char *text)
{
	out_bytes(text, strlen(text));
}

void out_line(const char *text)
{
	out_text(text);
	out_char('\n');
}

void out_padded(const char *text, int width)
{
	int size = strlen(text);

	for (; width > size; width--)
		out_char(' ');
	out_bytes(text, size);
	for (; width < -size; width++)
		out_char(' ');
}

void out_number(count_t value, int width)
{
	char room[NUMBER_ROOM];

	out_padded(number_text(room, value), width);
}

void out_format(const char *format, ...)
{
	char first[256];
	struct buffer text = BUFFER_ON(first);
	va_list arguments;

	va_start(arguments, format);
	buffer_vformat(&text, format, arguments);
	va_end(arguments);
	out_bytes(text.data, text.size);
	buffer_free(&text);
}
