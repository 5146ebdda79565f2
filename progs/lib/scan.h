/* Searching blocks of bytes 16 at a time. musl's own functions take 1 to 8 at a time. */
#ifndef PROGS_SCAN_H
#define PROGS_SCAN_H

#include "prog.h"

size_t scan_count(const char *data, size_t size, char byte);
/* The length of the common prefix. */
size_t scan_equal(const char *a, const char *b, size_t size);
/* memmem, ignoring ASCII case if `fold`. */
const char *scan_find(const char *data, size_t size, const char *word, size_t length, bool fold);
/* Counts the starts of words. *inside carries the state from one block to the next. */
size_t scan_words(const char *data, size_t size, bool *inside);
/* Whether the environment names a UTF-8 locale. */
bool locale_is_utf8(void);
/* Counts UTF-8 characters, by their first bytes. */
size_t scan_characters(const char *data, size_t size);

#endif
