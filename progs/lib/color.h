/* Colors for grep and ls. A palette is a list such as "di=01;34:ln=01;36". */
#ifndef PROGS_COLOR_H
#define PROGS_COLOR_H

#include "prog.h"

/* The parameters of an escape sequence, as they lie in a palette. */
struct color {
	const char *text; /* NULL if the palette has no such entry. */
	size_t size;
};

/* Reads the argument of --color. "auto" asks for a terminal, which must be `capable`. */
bool color_wanted(const char *when, bool capable);
/* The last entry for the key. */
struct color color_find(const char *palette, const char *key);
/* The last entry of the form *SUFFIX that fits the name, in either case. */
struct color color_find_suffix(const char *palette, const char *name);
void color_set(struct color color);

#endif
