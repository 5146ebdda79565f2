#include "reader.h"

/* As much as GNU grep reads at once, so that both see a file as binary from the same place on. */
enum { READ_MOST = 96 * 1024 };

void reader_start(struct reader *reader, int fd, const char *name)
{
	static char block[BLOCK_ROOM];

	*reader = (struct reader){ .newline = '\n',
		                   .fd = fd,
		                   .name = name,
		                   .buffer = BUFFER_ON(block),
		                   .next = block,
		                   .end = block };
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
		size_t room = buffer->room - buffer->size;
		ssize_t got = read_some(reader->fd, fresh, room < READ_MOST ? room : READ_MOST,
		                        reader->name);

		if (got <= 0) {
			reader->ended = true;
			reader->failed = got < 0;
			reader->unfinished = buffer->size > 0;
			got = reader->unfinished;
			*fresh = reader->newline;
		}
		buffer->size += got;
		newline = memrchr(fresh, reader->newline, got);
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
	*size = (char *)memchr(line, reader->newline, reader->end - line) - line;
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
