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
	FLAG_RELRO,
	FLAG_PAGE_SIZE,
	FLAG_START_STOP_GC,
	FLAG_NO_START_STOP_GC,
	FLAG_SORT_SECTION,
	FLAG_PLUGIN,
	FLAG_FAT_LTO,
	/* These have an effect only on a dynamic binary. */
	FLAG_LOADER,
	FLAG_RUN_PATH,
	FLAG_RUN_PATH_OR_FILE,
	FLAG_FOR_LOADER,
	FLAG_EXPORT,
	FLAG_AS_NEEDED,
	FLAG_NO_AS_NEEDED,
};

struct flag {
	enum flag_kind kind;
	const char *value; /* its argument, or the flag as it was written if it takes none */
};

/* Reads the flag or input at *index, and moves the index past it. */
struct flag flag_next(struct region *region, const struct words *args, size_t *index);
