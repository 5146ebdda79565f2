/*
 * What every program uses: diagnostics, options, numbers, buffers and output. Include it first.
 *
 * These programs run for microseconds, so nothing here opens a stdio stream, loads a locale or
 * calls malloc until the input outgrows a fixed buffer.
 */
#ifndef PROGS_PROG_H
#define PROGS_PROG_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifndef _TIME_BITS
#define _TIME_BITS 64
#endif

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FORMAT(position) __attribute__((format(printf, position, position + 1)))

typedef unsigned long long count_t;
#define COUNT_MAX ((count_t)LLONG_MAX)

static inline bool is_digit(int c)
{
	return (unsigned)c - '0' < 10;
}

static inline bool is_letter(int c)
{
	return (c | 0x20u) - 'a' < 26;
}

/* Diagnostics. Each is one line on standard error, after the program's name; %m is errno. */

extern int failure_status;     /* The exit status after a failure: 1 unless main sets it. */
extern unsigned failure_count; /* How many failures were reported. */

void notice(const char *format, ...) FORMAT(1);
/* Reports a failure that the program carries on after. Both return false. */
bool fail(const char *format, ...) FORMAT(1);
bool fail_on(const char *path);
/* Counts the failure even if it is `silent`. */
void fail_on_unless(bool silent, const char *path);
_Noreturn void die(const char *format, ...) FORMAT(1);
_Noreturn void die_on(const char *path);
/* Asks "ACTION 'PATH'?" and reads one line of standard input. */
bool confirm(const char *action, const char *path);
/* Writes and closes standard output, and returns the exit status. */
int finish(void);

/* Runs a command found on PATH in place of this program, or exits with 126 or 127. */
_Noreturn void become(char **command);

/* Options. */

extern unsigned option[128];    /* By letter: 0 if absent, and higher the later it came. */
extern char *option_value[128]; /* By letter: the last argument it was given. */
/* If set, sees every option in order. */
extern void (*option_hook)(int letter, char *value);
/* The hook may set this, to make operands of all the words that follow. */
extern bool options_ended;

/*
 * Reads the options and returns the operands, which end with NULL. In `letters`, "n:" takes an
 * argument, "n::" takes one only in the same word, and "f(force)" is also --force. An option with
 * no letter has a control character in its place, as in "\1(color)(colour)". "#" stands for
 * -NUMBER, and its value starts with the digits. Options may follow operands unless `letters`
 * starts with '+'. `synopsis` is the usage line without the program's name.
 */
char **options_parse(char **argv, const char *letters, const char *synopsis);
/* The index of an option's argument among words with commas between them. Dies if it is none. */
int option_choice(const char *value, const char *choices);
/* Which of the letters was given last, or 0. */
int option_last(const char *letters);
/* Returns the number of operands, or stops with the usage line. */
int operands_expect(char **operands, int least, int most);
/* The operands, or just `fallback` if there are none. */
char **operands_or(char **operands, char *fallback);
_Noreturn void usage(void);

/* Numbers. */

/* Reads digits at *text and moves past them. False if there are none or they pass COUNT_MAX. */
bool number_scan(const char **text, unsigned base, count_t *value);
/* Whether all of the text is a decimal number no larger than `most`. */
bool number_parse(const char *text, count_t most, count_t *value);
count_t number_or_die(const char *text, count_t most);
/* A number with an optional unit (c w b k K M G T P, KB, KiB...), or a product such as 2x512. */
count_t size_or_die(const char *text);
/* Seconds with an optional fraction; moves *text past them. */
bool seconds_scan(const char **text, struct timespec *value);

enum { NUMBER_ROOM = 24 };
/* Both return a string that lies somewhere in `room`. */
char *number_text(char room[NUMBER_ROOM], count_t value);
/* As 512, 1.5K or 20M, rounded up. */
char *number_human(char room[NUMBER_ROOM], count_t bytes);

/* Growing buffers. All zero is an empty one. Running out of memory ends the program. */

struct buffer {
	char *data;
	size_t size, room;
	bool borrowed; /* `data` is the caller's array, not from malloc. */
};
#define BUFFER_ON(array) ((struct buffer){ (char *)(array), 0, sizeof(array), true })

/* Zeroed memory. */
void *allocate(size_t size) __attribute__((returns_nonnull));
/* Makes room for `more` bytes and returns where they would go. */
void *buffer_reserve(struct buffer *buffer, size_t more);
/* Appends, and leaves a NUL after the contents. */
void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments);
void buffer_free(struct buffer *buffer);

/* Buffered standard output. A failed write ends the program. */

void out_bytes(const void *data, size_t size);
/* Writes at once, after whatever is buffered. */
void out_through(const void *data, size_t size);
void out_char(int c);
void out_text(const char *text);
void out_line(const char *text);
/* Pads to `width`: on the left, or on the right if it is negative. */
void out_padded(const char *text, int width);
void out_number(count_t value, int width);
void out_format(const char *format, ...) FORMAT(1);
/* How many bytes were printed so far. */
count_t out_count(void);
void out_flush(void);
void out_close(void);

/* Files. */

enum { BLOCK_ROOM = 128 * 1024 };

/* Carries on after short and interrupted writes. */
bool write_all(int fd, const void *data, size_t size);
/* One read. Reports a failure under `name`, if there is one, and returns -1. */
ssize_t read_some(int fd, void *data, size_t size, const char *name);
/* Opens an operand, where "-" is standard input. Reports a failure and returns -1. */
int input_open(const char *path);
void input_close(int fd);
/* openat that never returns 0, 1 or 2, so that a diagnostic cannot land in the file. */
int output_open(int dir, const char *name, int flags, mode_t mode);
/* Reads a whole file into the emptied buffer, with a NUL after it. Reports nothing. */
bool file_load(const char *path, struct buffer *contents);
/* Reads a symbolic link likewise. */
bool link_load(int dir, const char *name, struct buffer *target);
/* Whether reading the descriptor would meet what is written to standard output. */
bool feeds_itself(int fd);
bool same_file(const struct stat *a, const struct stat *b);
int time_compare(const struct timespec *a, const struct timespec *b);
/* Where the last component starts. Trailing slashes belong to it. */
const char *path_last(const char *path);
/* Whether the last component is "." or "..". */
bool path_is_dots(const char *path);
/* Whether one canonical path is the other or lies below it. */
bool path_is_within(const char *path, const char *folder);
/* realpath(3) for the rule 'e'. With 'f' the last component may be missing, and with 'm' any. */
bool path_resolve(const char *path, int rule, struct buffer *done);
/* Passes over a byte-order mark. */
char *text_start(char *text);
/* Where a list with commas between its words holds this one, from 0, or -1. */
int list_index(const char *list, const char *word);
bool list_has(const char *list, const char *word);

#endif
