/* Asks the compiler driver what it would give the linker: start files, libc, search paths. */
#pragma once

#include "build/capture/capture.h"
#include "link/input/pool.h"

struct linker {
	enum linker_kind { LINKER_GNU, LINKER_LLD } kind;
	unsigned release;     /* comparable between the two: it grows by one each half year */
	bool commons_pull;    /* an archive's definition replaces a common symbol */
	bool start_stop_gc;   /* by default */
	struct words folders; /* that it searches after every -L */
};

struct drivers {
	struct pool *pool;
	bool dynamic;
	const char *work;   /* absolute */
	struct map answers; /* most programs ask the same question */
};

struct linker_call {
	const struct linker *linker;
	bool clang;
	size_t own_from, own_to; /* the program's own args, as opposed to the driver's */
	struct words args;       /* the linker's, with the program's own in their place */
	struct words
		toolchain; /* the driver and those of its flags that choose a linker and target */
	struct words driver_args; /* the line's, with response files expanded */
};

/* program is for messages. False after reporting. */
[[nodiscard]] bool driver_expand(struct drivers *drivers, const char *program,
                                 const struct link_line *line, struct linker_call *call);
