/*
 * The command line of a compiler driver, gcc or clang. Everything that has to tell a flag from its
 * operand, or a compiler's flag from a linker's, asks here.
 */
#pragma once

#include "base/words.h"

#include <stdint.h>

enum argument_kind : uint8_t {
	ARGUMENT_FLAG,       /* any step may read it, and so may a flag that we do not know */
	ARGUMENT_TOOLCHAIN,  /* chooses the tools, the libc or the ABI: --target, -B, -specs */
	ARGUMENT_PROCESSOR,  /* any other -m: chooses the instructions */
	ARGUMENT_COMPILE,    /* means nothing to a link: -I, -D, -W */
	ARGUMENT_DEPENDENCY, /* -MD, -MF and the like */
	ARGUMENT_SOURCE,     /* a file to compile */
	ARGUMENT_INPUT,      /* any other file, which is for the linker */
	ARGUMENT_RESPONSE,   /* @FILE */
	ARGUMENT_OUTPUT,     /* -o */
	ARGUMENT_LANGUAGE,   /* -x */
	ARGUMENT_STOP,       /* -c */
	ARGUMENT_QUERY,      /* with it the driver makes no object: -E, --version */
	/* Only a link reads the rest. */
	ARGUMENT_LINK,    /* for the driver: -s, -rdynamic, -nostdlib */
	ARGUMENT_MODE,    /* -static, -pie and their like */
	ARGUMENT_PARTIAL, /* -shared and -r, which make no program */
	ARGUMENT_FOLDER,  /* -L */
	ARGUMENT_LIBRARY, /* -l */
	ARGUMENT_LINKER,  /* for the linker: -Wl, -Xlinker, -u, -z */
};

enum argument_path : uint8_t { PATH_NONE, PATH_FILE, PATH_SEARCHED };

struct argument {
	enum argument_kind kind;
	enum argument_path path; /* what a flag's value names */
	const char *word;
	const char *operand;  /* the next word, if the flag takes it */
	const char *option;   /* the flag without its value, in its usual spelling; or the word */
	const char *value;    /* the rest of the word, or the operand; "" if there is none */
	const char *language; /* the -x in force for a source, or null */
};

VEC_NAMED(arguments, struct argument);

struct arguments arguments_parse(struct region *region, const struct words *words);
/*
 * Replaces each @FILE, the linker's too, by the words in it, and adds the file to *read. Relative
 * names start from folder. Returns null, or a file that cannot be read, with errno set.
 */
[[nodiscard]] const char *arguments_expand(struct region *region, const char *folder,
                                           struct words *words, struct words *read);

/* Appends the argument as it was written. */
void argument_add(struct region *region, struct words *words, const struct argument *argument);
/* Appends what the linker gets for an input, a folder, a library or a flag of its own. */
void argument_add_for_linker(struct region *region, struct words *words,
                             const struct argument *argument);

/* The words of the arguments whose kinds are in the set, as in KIND(FLAG) | KIND(LINK). */
struct words arguments_select(struct region *region, const struct words *words, uint32_t kinds);
/* The flags, less a -std= that is meant for the other language. */
struct words arguments_for_language(struct region *region, const struct words *flags, bool cxx);
#define KIND(name) (1U << ARGUMENT_##name)
/* The flags that cannot be for a compile alone, and those that only a link reads. */
constexpr uint32_t KINDS_GENERAL = KIND(FLAG) | KIND(TOOLCHAIN) | KIND(PROCESSOR);
constexpr uint32_t KINDS_OF_LINK = ~(KIND(LINK) - 1);
