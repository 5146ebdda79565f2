/* The option --huge-page, which rescue(8) describes. */
#include "entry.h"

/* The generator defines these. */
extern HIDDEN const char crunch_text[], crunch_text_end[];

static COLD _Bool is_huge(void)
{
	char usage[2048];
	long fd = SYSCALL(SYS_OPENAT, AT_FDCWD, "/proc/self/smaps_rollup");
	long size = SYSCALL(SYS_READ, fd, usage, sizeof(usage) - 1);

	SYSCALL(SYS_CLOSE, fd);
	usage[size > 0 ? size : 0] = '\0';
	return crunch_maps_huge_page(usage);
}

COLD void crunch_make_huge_page(const char *self)
{
	word size = ((word)crunch_text_end - (word)crunch_text) & -(word)CRUNCH_HUGE_PAGE;
	_Bool done = 0;

	/* Linux 6.1 says that a collapse has failed when it has not. */
	for (int tries = 0; size && !done && tries < CRUNCH_COLLAPSE_TRIES; tries++)
		done = SYSCALL(SYS_MADVISE, crunch_text, size, CRUNCH_MADV_COLLAPSE) == 0 ||
		       (*(const volatile char *)crunch_text && is_huge());
	WRITE(done ? 1 : 2, self,
	      done   ? ": its code is in a huge page\n"
	      : size ? ": the kernel cannot put this file in a huge page\n"
	             : ": its code does not fill a huge page\n");
	crunch_exit(!done);
}
