/* The linker's flags: which we follow, which change nothing in a crunch, and which we refuse. */
#pragma once

#include "base/words.h"

enum flag_kind {
	FLAG_UNKNOWN,
	FLAG_INPUT,
	FLAG_HARMLESS,
	FLAG_FINAL, /* concerns the machine, and is passed on to the final link */
	FLAG_LIBRARY,
	FLAG_FOLDER,
	FLAG_SYSROOT,
	FLAG_START_GROUP,
	FLAG_END_GROUP,
	FLAG_WHOLE,
	FLAG_NO_WHOLE,
	FLAG_PUSH,
	FLAG_POP,
	FLAG_STATIC,
	FLAG_DYNAMIC,
	FLAG_WRAP,
	FLAG_DEFSYM,
	FLAG_UNDEFINED,
	FLAG_REQUIRE,
	FLAG_ENTRY,
	FLAG_GC,
	FLAG_NO_GC,
	FLAG_MULDEFS,
	FLAG_FRAME_HEADER,
	FLAG_STACK_SIZE,
	FLAG_EXEC_STACK,
	FLAG_NO_EXEC_STACK,
	FLAG_NO_RELRO,
};

struct flag {
	enum flag_kind kind;
	const char *value; /* its argument; for the first four kinds, the flag as it was written */
};

/* Reads the flag or input at *index, and moves the index past it. */
struct flag flag_next(struct arena *arena, const struct words *args, size_t *index);
