/* Backslash escapes, for echo, printf and tr. */
#ifndef PROGS_ESCAPE_H
#define PROGS_ESCAPE_H

#include "prog.h"

enum {
	ESCAPE_ZERO = 1, /* An octal escape may have a 0 before its three digits. */
	ESCAPE_HEX = 2,  /* \xHH and \e are known. */
};

/* Decodes the escape at *text, just after its backslash, and moves on. -1 if there is none. */
int escape_scan(const char **text, int flags);
/* Reads at most `most` digits, which is 8 or less. -1 if there are none. */
long long escape_digits(const char **text, unsigned base, size_t most);
/* Appends the text with its escapes decoded. False if \c cut it short. */
bool escape_expand(struct buffer *result, const char *text);

#endif
