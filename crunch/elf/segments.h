/* The segments and sections of a linked executable, in the order of its headers. */
#pragma once

#include "base/vec.h"
#include "elf/executable.h"

#include <elf.h>

VEC_NAMED(segments, Elf64_Phdr);

struct segments executable_segments(struct arena *arena, const struct executable *executable);

/*
 * Linkers may give a segment that has no bytes in the file an offset beyond its end, which the kernel
 * ignores and llvm-strip refuses. This corrects those in place. False on failure.
 */
[[nodiscard]] bool segments_mend_offsets(const char *path);

struct section_size {
	const char *name;
	uint64_t address, size;
	bool in_file; /* false for .bss and the like */
};
VEC_NAMED(section_sizes, struct section_size);

struct section_sizes executable_sections(struct arena *arena, const struct executable *executable);
