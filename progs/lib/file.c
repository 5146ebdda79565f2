#include "prog.h"

bool write_all(int fd, const void *data, size_t size)
{
	for (const char *at = data; size;) {
		ssize_t done = write(fd, at, size);

		if (done > 0) {
			at += done;
			size -= done;
		} else if (done == 0) {
			errno = ENOSPC;
			return false;
		} else if (errno != EINTR) {
			return false;
		}
	}
	return true;
}

ssize_t read_some(int fd, void *data, size_t size, const char *name)
{
	ssize_t got;

	do
		got = read(fd, data, size);
	while (got < 0 && errno == EINTR);
	if (got < 0 && name)
		fail_on(name);
	return got;
}

int input_open(const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_NOCTTY) : STDIN_FILENO;

	if (fd < 0)
		fail_on(path);
	return fd;
}

void input_close(int fd)
{
	if (fd > STDIN_FILENO)
		close(fd);
}

int output_open(int dir, const char *name, int flags, mode_t mode)
{
	int fd = openat(dir, name, flags | O_NOCTTY, mode);

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	int higher = fcntl(fd, F_DUPFD, STDERR_FILENO + 1);
	close(fd);
	return higher;
}

bool file_load(const char *path, struct buffer *contents)
{
	int fd = open(path, O_RDONLY | O_NOCTTY);
	ssize_t got = -1;

	contents->size = 0;
	*(char *)buffer_reserve(contents, 1) = '\0';
	if (fd < 0)
		return false;
	for (;; contents->size += got) {
		char *end = buffer_reserve(contents, 1024);

		got = read_some(fd, end, contents->room - contents->size, NULL);
		if (got <= 0)
			break;
	}
	contents->data[contents->size] = '\0';
	close(fd);
	return got == 0;
}

bool link_load(int dir, const char *name, struct buffer *target)
{
	target->size = 0;
	for (size_t room = 256;; room *= 2) {
		char *text = buffer_reserve(target, room);
		ssize_t size = readlinkat(dir, name, text, room);

		if (size < 0)
			return false;
		if ((size_t)size < room) {
			target->size = size;
			buffer_add_text(target, "");
			return true;
		}
	}
}

bool feeds_itself(int fd)
{
	static struct stat output;
	struct stat input;

	if (!output.st_mode && fstat(STDOUT_FILENO, &output))
		return false;
	return S_ISREG(output.st_mode) && !fstat(fd, &input) && same_file(&input, &output) &&
	       lseek(fd, 0, SEEK_CUR) < input.st_size;
}

bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

int time_compare(const struct timespec *a, const struct timespec *b)
{
	if (a->tv_sec != b->tv_sec)
		return a->tv_sec < b->tv_sec ? -1 : 1;
	return (a->tv_nsec > b->tv_nsec) - (a->tv_nsec < b->tv_nsec);
}
