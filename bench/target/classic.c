/*
 * The main of a classic crunch: libc starts, every program's constructors run, and then a linear
 * search finds the program. TABLE names a file of NAME(text, number) lines.
 */
#include "stop.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef TABLE
#define TABLE "/dev/null"
#endif

#define NAME(text, number) int crunched_main_##number(int argc, char **argv, char **env);
#include TABLE
#undef NAME

/*
 * BSD's table has string literals. The linker merges those with the programs' own strings, so the
 * search faults all over the file. Arrays make a harder baseline; LITERAL_NAMES gives BSD's.
 */
#ifdef LITERAL_NAMES
#define STORED(text) text
#else
#define STORED(text) ((const char[]){ text })
#endif

static const struct entry {
	const char *name;
	int (*main)(int argc, char **argv, char **env);
} entries[] = {
#define NAME(text, number) { STORED(text), crunched_main_##number },
#include TABLE
	{ NULL, NULL }
};

int main(int argc, char **argv, char **env)
{
	const char *slash = argc > 0 ? strrchr(argv[0], '/') : NULL;
	const char *name = slash ? slash + 1 : argc > 0 ? argv[0] : "";

	/* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the last name is null */
	for (const struct entry *entry = entries; entry->name; entry++) {
		if (strcmp(name, entry->name) != 0)
			continue;
#ifdef STOPPED
		static const char mark[] = STOP_MARK;

		/* Always true, which the compiler cannot know, so the programs stay linked in. */
		if (env)
			STOP_AT(entry->main);
		fputs(mark, stderr);
#endif
		return entry->main(argc, argv, env);
	}
	fprintf(stderr, "%s: not in this crunch\n", name);
	return 127;
}
