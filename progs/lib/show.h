/* The formats of ls, as its options choose them. */
#ifndef PROGS_SHOW_H
#define PROGS_SHOW_H

#include "prog.h"

/* The options that have no letter, as ls numbers them. */
enum { LS_COLOR = 1, LS_FULL_TIME };

struct entry {
	const char *name;
	struct stat *st; /* NULL unless the options need it. Without links if stat failed. */
	mode_t mode;
};

/* Call once, after the options are read. */
void show_start(void);
bool show_is_long(void);
bool show_needs_status(void);
void show_name(const char *name);
/* The line that heads a folder, in the formats that have one. */
void show_total(const struct entry *entries, size_t count);
/* Prints the first `count` entries, with fields wide enough for the first `measured`. */
void show_entries(int dir, const struct entry *entries, size_t count, size_t measured);
/* The time that -c and -u choose. */
const struct timespec *entry_time(const struct entry *entry);

#endif
