/* A compiler driver's command line, taken apart. */
#pragma once

#include "base/words.h"

enum argument_kind {
	ARGUMENT_FLAG,       /* for every step */
	ARGUMENT_SOURCE,     /* a file to compile */
	ARGUMENT_INPUT,      /* a file for the linker */
	ARGUMENT_LINK_FLAG,  /* -l, -L, -Wl and the like */
	ARGUMENT_DEPENDENCY, /* -MD, -MF and the like */
};

struct argument {
	enum argument_kind kind;
	const char *word;
	const char *operand;  /* the next word, if the flag takes it */
	const char *language; /* the -x in force for a source, or NULL */
};

enum action {
	ACTION_OTHER,   /* preprocesses, or answers a question */
	ACTION_COMPILE, /* -c */
	ACTION_LIBRARY, /* -shared or -r */
	ACTION_PROGRAM,
};

struct invocation {
	struct words words;             /* as given, with response files expanded */
	VEC(struct argument) arguments; /* all but -c, -o and -x */
	enum action action;
	const char *output;       /* -o, or NULL */
	const char *dependencies; /* the -MF file, "" for the default, or NULL for none */
	bool is_probe;            /* a test by configure, CMake or Meson */
};

/* argv holds only the arguments. folder is where the command runs. */
struct invocation invocation_parse(struct arena *arena, const char *folder, char **argv);
/* Appends the words that stand for the argument. */
void argument_add(struct arena *arena, struct words *words, const struct argument *argument);
