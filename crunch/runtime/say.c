/* Messages, for code that cannot use libc. */
#include "system.h"

enum { INTERRUPTED = -4 };

COLD _Bool crunch_write(int fd, const char *const *parts)
{
	for (; *parts; parts++) {
		const char *text = *parts;

		for (word left = text_length(text); left;) {
			long done = SYSCALL(SYS_WRITE, fd, text, left);

			if (done == INTERRUPTED)
				continue;
			if (done <= 0)
				return 0;
			text += done;
			left -= done;
		}
	}
	return 1;
}

COLD void crunch_exit(int status)
{
	for (;;)
		SYSCALL(SYS_EXIT, status);
}
