/* One program's lone link, understood: its input files in order, and its options. */
#pragma once

#include "link/input/driver.h"

struct link_input {
	enum { INPUT_FILE, INPUT_START_GROUP, INPUT_END_GROUP } kind;
	const struct input_file *file; /* an object or an archive */
	bool whole;                    /* --whole-archive */
	bool as_needed;                /* a shared library is left out unless it is used */
	bool generated;                /* by link-time optimisation */
	bool own;                      /* the program named it; the driver adds the rest */
};

/* --defsym NAME=TARGET+OFFSET; target is 0 for a plain number. */
struct link_defsym {
	name_id name, target;
	int64_t offset;
};

struct link_wrap {
	name_id name, wrapper, real; /* NAME, __wrap_NAME and __real_NAME */
};

struct link_demand {
	name_id name;
	bool required;
};

struct link {
	const char *program;
	const struct link_line *line;
	struct linker_call call;
	VEC(struct link_input) inputs;
	VEC(struct link_defsym) defsyms;
	VEC(struct link_wrap) wraps;
	struct map wrapped;              /* for link_wrapped */
	VEC(struct link_demand) demands; /* -u, and the entry */
	struct words final_flags;
	name_id entry;
	uint64_t stack_size, page_size; /* 0 for the default */
	enum { SORT_NONE, SORT_BY_NAME, SORT_BY_ALIGNMENT } sort;
	unsigned fat_lto; /* each enum lto_kind that the linker would optimise */
	/* For a dynamic binary. export is a flag that makes symbols visible to the loader, or null.
	 */
	const char *loader, *export;
	struct words run_path;
	enum { STACK_FROM_OBJECTS, STACK_EXECUTABLE, STACK_NOT_EXECUTABLE } stack;
	bool gc, start_stop_gc, muldefs, frame_header, no_relro;
	bool optimised; /* LTO has run: its output is among the inputs, and LTO objects are spent */
};

/* Null after reporting, with the program and its config line. */
[[nodiscard]] struct link *link_load(struct drivers *drivers, const char *program,
                                     const struct link_line *line);

/* What --wrap makes of a reference: __wrap_NAME of NAME, and NAME of __real_NAME. Else 0. */
name_id link_wrapped(const struct link *link, name_id name);

/* Adds to the last error which program and config line it concerns. Returns false. */
bool link_blame(struct diag *diag, const struct link *link);
