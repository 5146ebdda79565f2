/* What a call of the compiler driver is for. */
#pragma once

#include "build/driver/arguments.h"

enum action {
	ACTION_OTHER,   /* preprocesses, or answers a question */
	ACTION_COMPILE, /* -c */
	ACTION_LIBRARY, /* -shared or -r */
	ACTION_PROGRAM,
};

struct invocation {
	struct words words;         /* as given, with response files expanded */
	struct arguments arguments; /* all but -c, -o and -x */
	enum action action;
	const char *output;       /* -o, or null */
	const char *dependencies; /* the -MF file, "" for the default, or null for none */
	bool is_c;                /* it compiles C, and nothing else */
	bool is_probe;            /* a test by configure, CMake or Meson */
};

/* argv holds only the arguments. folder is where the command runs. */
struct invocation invocation_parse(struct region *region, const char *folder, char **argv);
