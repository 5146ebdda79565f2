#include "measure/lines.h"

#include "base/words.h"

#include <string.h>

enum { MAX_LINE = 4 << 20 };

static void close_stream(void *stream)
{
	fclose(stream);
}

bool lines_open(struct region *region, struct diag *diag, struct lines *lines, const char *path)
{
	*lines = (struct lines){ .stream = fopen(path, "re"), .place = IN_FILE(path) };
	if (!lines->stream)
		return diag_error(diag, lines->place, "cannot read: %m");
	region_defer(region, close_stream, lines->stream);
	return true;
}

char *lines_next(struct region *region, struct lines *lines)
{
	if (!lines->buffer)
		lines->buffer = region_alloc(region, MAX_LINE, 1);
	/* fgets ends a line that fills the buffer by clearing this byte. */
	lines->buffer[MAX_LINE - 1] = 1;
	for (char *line; (line = fgets(lines->buffer, MAX_LINE, lines->stream));) {
		if (lines->place.line++ == 0)
			line += text_mark_length(line);
		lines->too_long = lines->buffer[MAX_LINE - 1] == 0;
		if (lines->too_long)
			break;
		size_t length = strlen(line);
		while (length && strchr("\r\n", line[length - 1]))
			line[--length] = '\0';
		if (line[strspn(line, " \t")])
			return line;
	}
	return nullptr;
}

bool lines_ended_well(struct diag *diag, const struct lines *lines)
{
	if (lines->too_long)
		return diag_error(diag, lines->place, "the line is longer than %d bytes", MAX_LINE);
	return !ferror(lines->stream) ||
	       diag_error(diag, IN_FILE(lines->place.file), "cannot read: %m");
}
