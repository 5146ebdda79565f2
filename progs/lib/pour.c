#include "pour.h"

#include <sys/sendfile.h>

/*
 * Lets the kernel copy most of a large file, and returns how much it did. Its errors do not say
 * which side failed, so they are left for read and write to meet again. So is the last MiB: a
 * pipe holds sent pages by reference, and the file may change once this program has exited.
 */
static count_t pour_in_kernel(int from, int to, count_t limit)
{
	enum { KEPT_BACK = 1 << 20, STEP = 1 << 30 };
	off_t position = lseek(from, 0, SEEK_CUR);
	count_t done = 0;
	struct stat st;

	if (position < 0 || fstat(from, &st) || !S_ISREG(st.st_mode) || st.st_size < position)
		return 0;
	if (limit > (count_t)(st.st_size - position))
		limit = st.st_size - position;
	/* A larger pipe means fewer switches between its two processes. */
	bool piped = limit > KEPT_BACK && fcntl(to, F_SETPIPE_SZ, KEPT_BACK) > 0;
	/* Some file systems can share the blocks, with no copying at all. */
	for (bool sharing = !piped; limit - done > KEPT_BACK;) {
		count_t step = limit - done - KEPT_BACK;
		size_t size = step < STEP ? step : STEP;
		ssize_t sent = sharing ? copy_file_range(from, NULL, to, NULL, size, 0)
		                       : sendfile(to, from, NULL, size);

		if (sent > 0)
			done += sent;
		else if (sharing)
			sharing = false;
		else
			break;
	}
	return done;
}

bool pour(struct stream from, struct stream to, count_t limit)
{
	static char block[BLOCK_ROOM];
	bool offered = false;

	while (limit) {
		ssize_t got = read_some(from.fd, block, limit < sizeof block ? limit : sizeof block,
		                        from.name);
		if (got <= 0)
			return got == 0;
		if (to.fd == STDOUT_FILENO)
			out_through(block, got);
		else if (!write_all(to.fd, block, got))
			return fail_on(to.name);
		limit -= got;
		if (got == sizeof block && !offered) {
			offered = true;
			limit -= pour_in_kernel(from.fd, to.fd, limit);
		}
	}
	return true;
}
