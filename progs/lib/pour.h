/* Moving bytes from one descriptor to another. */
#ifndef PROGS_POUR_H
#define PROGS_POUR_H

#include "prog.h"

struct stream {
	int fd;
	const char *name;
};

#define STANDARD_OUTPUT ((struct stream){ STDOUT_FILENO, "write error" })

/*
 * Copies until the input ends or `limit` bytes are done. Reports a failure under the name of the
 * side at fault. If that is standard output, the program ends.
 */
bool pour(struct stream from, struct stream to, count_t limit);

#endif
