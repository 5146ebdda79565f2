/* The color that ls gives a file, by LS_COLORS. */
#ifndef PROGS_PAINT_H
#define PROGS_PAINT_H

#include "color.h"

/* Reads the argument of --color and the environment. Returns whether to use colors. */
bool paint_start(const char *when);
struct color paint_of_entry(int dir, const char *name, const struct stat *st);
/* The color of `text`, which the link `name` holds. */
struct color paint_of_target(int dir, const char *name, const char *text);
/* Both do nothing if the color has no text. `wrapped` says that the name ran into the next line. */
void paint_begin(struct color color);
void paint_end(struct color color, bool wrapped);

#endif
