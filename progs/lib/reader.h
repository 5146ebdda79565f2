/* Reading lines of any length, which may hold NULs. */
#ifndef PROGS_READER_H
#define PROGS_READER_H

#include "prog.h"

struct reader {
	int fd;
	const char *name; /* For a read error, or NULL to only set `failed`. */
	struct buffer buffer;
	char *next, *end; /* The whole lines in the buffer that were not yet taken. */
	char newline;     /* What ends a line. It may be changed before the first read. */
	bool ended, failed;
	bool unfinished; /* The last line had no newline, and was given one. */
};

/* The reader starts out on one static block, so only one can be in use at a time. */
void reader_start(struct reader *reader, int fd, const char *name);
/*
 * Makes next..end hold at least one line, each ending in a newline. False at the end of input.
 * Flushes standard output before it reads, so that a pipeline sees results as they come.
 */
bool reader_fill(struct reader *reader);
/* Takes one line. The size leaves out its newline. NULL at the end of input. */
char *reader_line(struct reader *reader, size_t *size);
/* Gives back what was read and not taken if the input can seek, and frees the reader. */
void reader_stop(struct reader *reader);

#endif
