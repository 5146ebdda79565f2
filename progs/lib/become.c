#include "prog.h"

void become(char **command)
{
	execvp(*command, command);
	/* POSIX has the shell run a file that the kernel cannot, which musl leaves undone. */
	if (errno == ENOEXEC) {
		char *prefix[] = { "sh", "-c", "exec \"$0\" \"$@\"" };
		struct buffer words = { 0 };
		char **word = command;

		buffer_add(&words, prefix, sizeof prefix);
		do
			buffer_add(&words, word, sizeof *word);
		while (*word++);
		execv("/bin/sh", (char **)words.data);
		errno = ENOEXEC;
	}
	failure_status = errno == ENOENT ? 127 : 126;
	die_on(*command);
}
