/*
 * A link record says how each program of a build was linked. It is text, with a keyword and one
 * value on each line:
 *
 *     crunchgen-links 1
 *
 *     link /build/src/sed
 *     folder /build/src
 *     driver musl-gcc
 *     arg sed.o
 *     arg ../lib/libsed.a
 */
#pragma once

#include "build/link_line.h"

enum { RECORD_VERSION = 1, RECORD_MAX_BYTES = 256 << 20 };

/* A note for wherever a record lacks a link. */
#define RECORD_BLIND_SPOTS                                                                         \
	"crunchgen record cannot see a link that runs with a cleared environment,\n"               \
	"in a container, or by ld alone; put it around that step's own command"

struct record {
	VEC(struct link_line) links;
};

/*
 * Adds the links in the text, which need not end with NUL. path names it in errors, and its folder
 * is where a relative folder line starts from.
 */
[[nodiscard]] bool record_parse(struct region *region, struct diag *diag, const char *path,
                                const char *text, size_t size, struct record *record);
/* place is blamed if the file cannot be read. */
[[nodiscard]] bool record_read(struct region *region, struct diag *diag, struct place place,
                               const char *path, struct record *record);
/* Leaves the file untouched if it already says the same. */
[[nodiscard]] bool record_write(struct region *region, struct diag *diag, const char *path,
                                const struct record *record);

/* Keeps only the last link of each output, and orders the links by output. */
void record_tidy(struct region *region, struct record *record);
/* Whether the link's output is known to be another program now than the one that it made. */
bool record_is_overtaken(struct region *region, const struct link_line *link);
