/* Reads a finished executable of any machine, class and byte order, without running it. */
#pragma once

#include "base/diag.h"
#include "base/vec.h"

#include <elf.h>

struct executable_section {
	const char *name;
	uint32_t type;
	uint64_t address, size;
	const char *bytes; /* null if they are not in the file, as for .bss */
};

struct executable {
	const char *bytes; /* the whole file, mapped until the region is freed */
	size_t size;
	size_t described; /* where the last section or the table of sections ends */
	uint64_t entry;
	const char *interpreter; /* the dynamic loader that it needs, or null if it is static */
	VEC(Elf64_Phdr) segments;
	VEC(struct executable_section) sections;
	struct Elf *elf; /* for executable_symbols */
};

/* Null unless path is a whole ELF executable, with the reason in problem. */
[[nodiscard]] struct executable *executable_open(struct region *region, const char *path,
                                                 const char **problem);
/* The contents of the named section, or null if the file holds none. */
const char *executable_section(const struct executable *executable, const char *name, size_t *size);

struct executable_symbol {
	const char *name;
	uint64_t address, size;
};

VEC_NAMED(executable_symbols, struct executable_symbol);

/* Its functions and variables, by address. A stripped file has none. */
struct executable_symbols executable_symbols(struct region *region,
                                             const struct executable *executable);

/*
 * Linkers may give a segment that has no bytes in the file an offset beyond its end, which the
 * kernel ignores and llvm-strip refuses. This corrects those in place. False on failure.
 */
[[nodiscard]] bool executable_mend_offsets(const char *path);
