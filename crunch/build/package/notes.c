#include "build/package/notes.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

void notes_add(struct region *region, struct words *notes, char tag, const char *text)
{
	char *note = region_alloc(region, strlen(text) + 2, 1);

	note[0] = tag;
	memcpy(note + 1, text, strlen(text) + 1);
	words_add(region, notes, note);
}

void notes_add_all(struct region *region, struct words *notes, char tag, const struct words *texts)
{
	VEC_EACH (text, texts)
		notes_add(region, notes, tag, *text);
}

struct words notes_select(struct region *region, const struct words *notes, char tag)
{
	struct words texts = {};

	VEC_EACH (note, notes)
		if (**note == tag)
			words_add(region, &texts, *note + 1);
	return texts;
}

struct words notes_read(struct region *region, const char *path)
{
	struct words notes = {};
	size_t size;
	const char *text = file_read(region, path, SIZE_MAX, &size);

	for (const char *at = text; text && at < text + size; at += strlen(at) + 1)
		if (*at)
			words_add(region, &notes, at);
	return notes;
}

static const char *encode(struct region *region, const struct words *notes, size_t *size)
{
	*size = 0;
	VEC_EACH (note, notes)
		*size += strlen(*note) + 1;
	char *bytes = region_alloc(region, *size + 1, 1), *end = bytes;
	VEC_EACH (note, notes)
		end = stpcpy(end, *note) + 1;
	return bytes;
}

bool notes_append(struct region *region, const char *path, const struct words *notes)
{
	size_t size;
	const char *bytes = encode(region, notes, &size);
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	if (fd < 0)
		return false;
	flock(fd, LOCK_EX);
	off_t start = lseek(fd, 0, SEEK_END);
	errno = ENOSPC; /* what a short write means */
	bool whole = write(fd, bytes, size) == (ssize_t)size;
	int cause = errno;
	if (!whole && ftruncate(fd, start) == 0)
		errno = cause;
	return close(fd) == 0 && whole;
}

bool notes_write(struct region *region, struct diag *diag, const char *path,
                 const struct words *notes)
{
	size_t size;
	const char *bytes = encode(region, notes, &size);

	return file_write(region, diag, path, bytes, size, 0666);
}

const char *identity_of_file(struct region *region, const char *path)
{
	struct stat status;

	if (lstat(path, &status) != 0)
		return "";
	status.st_ctim = (struct timespec){};
	return stamp_state_of(region, &status);
}
