/* A config's text as lines of words, with its include lines replaced by what they name. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

enum { CONFIG_MAX_BYTES = 16 << 20, CONFIG_MAX_WORDS = 1000000, CONFIG_MAX_DEPTH = 32 };

struct config_file {
	const char *path;
	const char *folder; /* null if it is the current one */
	bool included;
};

struct config_line {
	const struct config_file *file;
	struct place place;
	struct words words; /* at least one */
};

struct config_text {
	VEC(struct config_line) lines;
	struct words files;
};

/* Fills in a zeroed text. False after reporting a file that cannot be read, or a limit. */
[[nodiscard]] bool lines_read(struct region *region, struct diag *diag, const char *path,
                              struct config_text *text);
