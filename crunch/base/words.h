/* Lists of strings, such as command lines, and small tests on strings. */
#pragma once

#include "base/vec.h"

/* The strings are borrowed. Once a word is added, items ends with null like an argv. */
VEC_NAMED(words, const char *);

void words_add(struct region *region, struct words *words, const char *word);
void words_add_all(struct region *region, struct words *words, const struct words *more);
void words_add_list(struct region *region, struct words *words, const char *const *list);
#define WORDS_ADD(region, words, ...)                                                              \
	words_add_list(region, words, (const char *const[]){ __VA_ARGS__, nullptr })

void words_sort(struct words *words);
bool words_contain(const struct words *words, const char *word);
char *words_join(struct region *region, const struct words *words, const char *separator);
/* Splits at white space, honouring quotes and backslashes as a shell does, with no expansion. */
struct words words_split(struct region *region, const char *text);
/* The same, and says whether the last quote was closed. */
struct words words_split_checked(struct region *region, const char *text, bool *closed);
/* The inverse, safe to give to a shell. */
char *words_quote(struct region *region, const struct words *words);
const char *text_quote(struct region *region, const char *word);

/* What follows the prefix, or null if text does not start with it. */
const char *text_after(const char *text, const char *prefix);
/* The length of the UTF-8 byte-order mark that starts the text, or 0. */
size_t text_mark_length(const char *text);
bool text_ends_with(const char *text, const char *suffix);
bool text_in_list(const char *text, const char *const *list);
#define TEXT_IS(text, ...) text_in_list(text, (const char *const[]){ __VA_ARGS__, nullptr })
