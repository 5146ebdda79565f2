#include "prog.h"

static void *checked(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *allocate(size_t size)
{
	return checked(calloc(1, size));
}

void *buffer_reserve(struct buffer *buffer, size_t more)
{
	if (!buffer->data || buffer->room - buffer->size < more) {
		if (more > SIZE_MAX / 4 || buffer->size > SIZE_MAX / 4)
			checked(NULL);
		buffer->room = 2 * buffer->size + more + 32;
		char *data = checked(realloc(buffer->borrowed ? NULL : buffer->data, buffer->room));
		if (buffer->borrowed && buffer->data)
			memcpy(data, buffer->data, buffer->size);
		buffer->data = data;
		buffer->borrowed = false;
	}
	return buffer->data + buffer->size;
}

void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
	char *end = buffer_reserve(buffer, size + 1);

	memcpy(end, data, size);
	end[size] = '\0';
	buffer->size += size;
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
{
	for (size_t size = 0;;) {
		char *end = buffer_reserve(buffer, size + 1);
		size_t room = buffer->room - buffer->size;
		va_list copy;

		va_copy(copy, arguments);
		int result = vsnprintf(end, room, format, copy);
		va_end(copy);
		if (result < 0)
			die("cannot format output: %m");
		size = result;
		if (size < room) {
			buffer->size += size;
			return;
		}
	}
}

void buffer_free(struct buffer *buffer)
{
	if (!buffer->borrowed)
		free(buffer->data);
	*buffer = (struct buffer){ 0 };
}
