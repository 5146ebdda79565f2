/* The words of env -S. */
#ifndef PROGS_SPLIT_H
#define PROGS_SPLIT_H

#include "prog.h"

/*
 * Appends a pointer to each word. Words have quotes, backslash escapes and ${NAME}, and one that
 * starts with # ends the text. Dies if the text is invalid.
 */
void split_words(const char *text, struct buffer *words);

#endif
