/* Reads a finished executable of any machine, class and byte order, without running it. */
#pragma once

#include "base/diag.h"

struct executable {
	const char *bytes; /* the whole file, mapped until the arena is freed */
	size_t size;
	const char *interpreter; /* the dynamic loader that it needs, or null if it is static */
	struct Elf *elf;         /* for this folder only */
};

/* Null unless path is a whole ELF executable, with the reason in problem. */
[[nodiscard]] struct executable *executable_open(struct arena *arena, const char *path,
                                                 const char **problem);
/* The contents of the named section, or null if the file holds none. */
const char *executable_section(const struct executable *executable, const char *name, size_t *size);
/*
 * A digest of the code and data of the executable at path, which strip and a change of its rpath
 * leave as it was. Null if the file is absent or has no code.
 */
const char *executable_digest(struct arena *arena, const char *path);
