#include "driver/question.h"

#include "base/process.h"

#include <string.h>

struct words question_link_command(struct arena *arena, const char *answer)
{
	struct words command = {};

	for (char *rest = arena_strdup(arena, answer), *line; (line = strsep(&rest, "\n"));)
		if (*line == ' ' && strstr(line, QUESTION_MARKER))
			command = words_split(arena, line);
	return command;
}

bool question_check_driver(struct arena *arena, struct diag *diag, struct place place,
                           const struct words *driver)
{
	struct process process = {};

	words_add_all(arena, &process.argv, driver);
	WORDS_ADD(arena, &process.argv, "-###", "-Wl," QUESTION_MARKER);
	const char *answer = process_output(arena, &(struct diag){}, place, "", &process);
	if (answer && question_link_command(arena, answer).count)
		return true;
	diag_error(diag, place,
	           "cannot use the compiler '%s': given -###, it shows no link command",
	           words_quote(arena, driver));
	diag_note(diag, "crunchgen has to see how each program links, so use gcc or clang, or a "
	                "wrapper of one\n"
	                "for musl, add the line: libc musl");
	if (!answer)
		(void)process_output(arena, diag, place, "asking it", &process);
	return false;
}
