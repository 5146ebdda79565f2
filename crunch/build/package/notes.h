/*
 * Notes are the private files that crunchgen and the recorder pass each other: a sequence of
 * NUL-terminated strings, each led by a one-letter tag. Any text fits, with no quoting.
 */
#pragma once

#include "base/stamp.h"

/* The recorder's settings, in FOLDER/settings. A tag is repeated for each word of a list. */
enum setting_tag {
	SETTING_MODE = 'm',   /* "static", "dynamic" or "objects" impose the rest; "observe" not */
	SETTING_CC = 'c',     /* the real C driver */
	SETTING_CXX = 'x',    /* the real C++ driver */
	SETTING_BEFORE = 'b', /* compile flags that the package's own override */
	SETTING_AFTER = 'a',  /* compile flags that follow the package's own */
	SETTING_OPTIMISE = 'o', /* the -O that replaces any but -O0 */
	SETTING_OLD_C = 'k',    /* flags that make the compiler take old C */
	SETTING_IS_OLD = 'K',   /* present if the package needs them */
	SETTING_LINK = 'l',     /* flags that end each link */
};

/* What the recorder saw, in FOLDER/journal. The capital letters begin entries. */
enum journal_tag {
	JOURNAL_COMPILE = 'C',  /* the file to remove to have the compile repeated */
	JOURNAL_READ = 'r',     /* the source, then each header; a state follows each */
	JOURNAL_LINK = 'L',     /* the program */
	JOURNAL_IDENTITY = 'i', /* the program's, to follow a rename */
	JOURNAL_PROGRAM = 'p',  /* a copy of it as it was linked */
	JOURNAL_FOLDER = 'f',
	JOURNAL_DRIVER = 'd',
	JOURNAL_ARG = 'a',
	JOURNAL_INPUT = 'n', /* the file that the last argument names; a state and a copy follow */
	JOURNAL_STATE = 's',
	JOURNAL_COPY = 'k',
};

/* In FOLDER, if a compile failed only because its source is old C: the files that it read. */
#define OLD_C_NOTES "old-c"
constexpr char OLD_C_READ = 'r';

/* In FOLDER, in the mode "objects", if anything was compiled as C++. */
#define CXX_USED "c++.used"

/* Where the preloaded library finds the recorder's folder. */
#define RECORDER_VARIABLE "CRUNCH_RECORDER"
/* Set while a package is configured: whatever is compiled then is a test. */
#define PROBING_VARIABLE "CRUNCH_PROBING"

void notes_add(struct region *region, struct words *notes, char tag, const char *text);
void notes_add_all(struct region *region, struct words *notes, char tag, const struct words *texts);
/* The texts that carry the tag. */
struct words notes_select(struct region *region, const struct words *notes, char tag);

/* An absent file has no notes. */
struct words notes_read(struct region *region, const char *path);
/* Adds the notes in one piece, whoever else is adding. False with errno set. */
[[nodiscard]] bool notes_append(struct region *region, const char *path, const struct words *notes);
[[nodiscard]] bool notes_write(struct region *region, struct diag *diag, const char *path,
                               const struct words *notes);

/* The part of the file's state that survives a rename. */
const char *identity_of_file(struct region *region, const char *path);
