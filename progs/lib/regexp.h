/*
 * Regular expressions as GNU grep reads them in the C locale. libc's would not do: musl and glibc
 * each have their own dialect, and regexec stops at a NUL.
 *
 * regexp.c compiles a pattern to a list of steps, and match.c runs them. "ab*" becomes
 *
 *	0 BYTE a   1 FORK +4   2 SAVE   3 BYTE b   4 LOOP -3   5 ACCEPT
 */
#ifndef PROGS_REGEXP_H
#define PROGS_REGEXP_H

#include "prog.h"

enum {
	PATTERN_FIXED = 1,
	PATTERN_EXTENDED = 2,
	PATTERN_FOLD = 4,
	PATTERN_WORD = 8,   /* A match must be a whole word. */
	PATTERN_LINE = 16,  /* A match must be the whole line. */
	PATTERN_PLACE = 32, /* The caller needs to know where the match is. */
};

enum step_kind {
	STEP_BYTE,   /* Takes the byte `value`, which is in lower case if case is ignored. */
	STEP_SET,    /* Takes a byte of the set with that index. */
	STEP_REPEAT, /* Takes again what lies between the slots `value` and `value` + 1. */
	STEP_ASSERT, /* Goes on only at one of the places in `value`. */
	STEP_SAVE,   /* Notes the position in the slot `value`. */
	STEP_FORK,   /* Goes both to the next step and `value` steps ahead. */
	STEP_JUMP,   /* Goes `value` steps ahead. */
	STEP_LOOP,   /* Goes back to a FORK and its SAVE, or on if nothing was taken since them. */
	STEP_ACCEPT,
};

/* A place between two bytes is one of the first four, and may also be at an end of the line. */
enum {
	PLACE_NO_WORD = 1,
	PLACE_WORD_START = 2,
	PLACE_WORD_END = 4,
	PLACE_IN_WORD = 8,
	PLACE_LINE_START = 16,
	PLACE_LINE_END = 32,
	PLACE_ANY = 63,
};

struct step {
	enum step_kind kind;
	int value;
};

struct byte_set {
	unsigned char bits[32];
};

struct regexp {
	int flags;
	struct step *steps;
	struct byte_set *sets;
	int step_count, slot_count;
	bool refers;             /* It has back-references. */
	struct matcher *matcher; /* The working memory of match.c, made at the first use. */
};

struct span {
	size_t start, end;
};

/* Dies if the pattern is invalid. `text` must have a NUL after its `size` bytes. */
struct regexp *regexp_compile(const char *text, size_t size, int flags);
/* Appends the longest plain text that every match contains. */
void regexp_clue(const struct regexp *regexp, struct buffer *clue);
/* Finds a match at or after `from`: with PATTERN_PLACE the leftmost, and of those the longest. */
bool regexp_match(struct regexp *regexp, const char *line, size_t size, size_t from,
                  struct span *match);

static inline bool set_has(const struct byte_set *set, unsigned char byte)
{
	return set->bits[byte / 8] >> byte % 8 & 1;
}

static inline void set_add(struct byte_set *set, unsigned char byte)
{
	set->bits[byte / 8] |= 1 << byte % 8;
}

static inline bool is_word(char c)
{
	return is_digit(c) || c == '_' || is_letter(c);
}

static inline unsigned char byte_fold(unsigned char c, int flags)
{
	return flags & PATTERN_FOLD && is_letter(c) ? c | 0x20 : c;
}

#endif
