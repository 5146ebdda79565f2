#include "reader.h"

void reader_start(struct reader *reader, int fd, const char *name)
{
	static char block[BLOCK_ROOM];

	*reader = (struct reader){
		.fd = fd, .name = name, .buffer = BUFFER_ON(block), .next = block, .end = block
	};
}

bool reader_fill(struct reader *reader)
{
	struct buffer *buffer = &reader->buffer;
	char *newline = NULL;

	if (reader->next < reader->end)
		return true;
	if (reader->ended)
		return false;
	buffer->size -= reader->end - buffer->data;
	memmove(buffer->data, reader->end, buffer->size);
	out_flush();
	while (!newline && !reader->ended) {
		char *fresh = buffer_reserve(buffer, BLOCK_ROOM / 4);
		ssize_t got =
			read_some(reader->fd, fresh, buffer->room - buffer->size, reader->name);

		if (got <= 0) {
			reader->ended = true;
			reader->failed = got < 0;
			reader->unfinished = buffer->size > 0;
			got = reader->unfinished;
			*fresh = '\n';
		}
		buffer->size += got;
		newline = memrchr(fresh, '\n', got);
	}
	reader->next = buffer->data;
	reader->end = newline ? newline + 1 : buffer->data;
	return newline;
}

char *reader_line(struct reader *reader, size_t *size)
{
	if (!reader_fill(reader))
		return NULL;
	char *line = reader->next;
	*size = (char *)memchr(line, '\n', reader->end - line) - line;
	reader->next += *size + 1;
	return line;
}

void reader_stop(struct reader *reader)
{
	off_t unread = reader->buffer.data + reader->buffer.size - reader->next;

	if (unread && reader->fd == STDIN_FILENO)
		lseek(reader->fd, reader->unfinished - unread, SEEK_CUR);
	buffer_free(&reader->buffer);
}
