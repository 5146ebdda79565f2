/* What head and tail share. Both divide a file in two, and print one of the parts. */
#ifndef PROGS_ENDS_H
#define PROGS_ENDS_H

#include "pour.h"

/* The place of the division. */
struct cut {
	count_t count;
	bool bytes; /* The count is not of lines. */
	char sign;  /* The '+' or '-' written before it, or 0. */
};

/* Reads the options, after turning a first word such as -5 into -n 5. Returns the operands. */
char **ends_parse(char **argv, const char *letters, const char *synopsis, struct cut *cut);
/* Prints "==> NAME <==" if -q, -v and the number of files call for it. */
void ends_heading(const char *path, bool several);
/* Each prints what lies before the cut or what lies after it. */
void ends_from_start(struct stream input, struct cut cut, bool before);
void ends_from_end(struct stream input, struct cut cut, bool before);

#endif
