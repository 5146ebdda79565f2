#include "build/driver/question.h"

#include "base/process.h"

#include <string.h>

struct words question_link_command(struct region *region, const char *answer)
{
	struct words command = {};

	for (char *rest = region_strdup(region, answer), *line; (line = strsep(&rest, "\n"));)
		if (*line == ' ' && strstr(line, QUESTION_MARKER))
			command = words_split(region, line);
	return command;
}

bool question_check_driver(struct region *region, struct diag *diag, struct place place,
                           const struct words *driver)
{
	struct process process = {};

	words_add_all(region, &process.argv, driver);
	WORDS_ADD(region, &process.argv, "-###", "-Wl," QUESTION_MARKER);
	const char *answer = process_output(region, &(struct diag){}, place, "", &process);
	if (answer && question_link_command(region, answer).count)
		return true;
	diag_error(diag, place,
	           "cannot use the compiler '%s': given -###, it shows no link command",
	           words_quote(region, driver));
	diag_note(diag, "crunchgen has to see how each program links, so use gcc or clang, or a "
	                "wrapper of one\n"
	                "for musl, add the line: libc musl");
	if (!answer)
		(void)process_output(region, diag, place, "asking it", &process);
	return false;
}
