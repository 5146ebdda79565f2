/* What the fuzz targets share. Each file in targets/ defines fuzz_one for one parser. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

#include <stdint.h>

struct fuzz {
	struct region *region;
	struct diag *diag;
	char *bytes; /* with nothing after them, so that reading past the end is caught */
	size_t size;
};

/* Returns whether the input was accepted. One that is not must have been given a message. */
bool fuzz_one(const struct fuzz *fuzz);

/* A file that holds the input, alone in its folder, for parsers that take a path. */
const char *fuzz_file(const struct fuzz *fuzz);
/* These read what a parser returned, so that the sanitizers check its bounds. */
void fuzz_touch(const void *bytes, size_t size);
void fuzz_touch_text(const char *text);
void fuzz_touch_words(const struct words *words);

#define FUZZ_CHECK(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
[[noreturn]] void fuzz_fail(const char *condition);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
