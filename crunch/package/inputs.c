#include "package/inputs.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { COPY_CHUNK = 1 << 30 };

bool input_starts_with(const char *path, const char *magic)
{
	char start[16];
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return false;
	ssize_t got = read(fd, start, sizeof(start));
	close(fd);
	return got >= (ssize_t)strlen(magic) && memcmp(start, magic, strlen(magic)) == 0;
}

bool input_contains(struct arena *arena, const char *path, const char *text)
{
	size_t size;
	const char *bytes = file_read(arena, path, SIZE_MAX, &size);

	return bytes && memmem(bytes, size, text, strlen(text));
}

bool input_is_part_of_libc(const char *name)
{
	return TEXT_IS(name, "c", "m", "util", "rt", "dl", "pthread", "resolv");
}

bool input_is_test_folder(const char *name)
{
	return TEXT_IS(name, "test", "tests", "testsuite", "gnulib-tests", "unit-tests");
}

bool input_copy(const char *from, const char *to, mode_t mode)
{
	int in = open(from, O_RDONLY | O_CLOEXEC);

	if (in < 0)
		return false;
	int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	ssize_t sent = out < 0 ? -1 : 1;
	/* The first call shares blocks where the file system can; the second works anywhere. */
	while (sent > 0)
		if ((sent = copy_file_range(in, NULL, out, NULL, COPY_CHUNK, 0)) < 0)
			sent = sendfile(out, in, NULL, COPY_CHUNK);
	int cause = errno;
	close(in);
	errno = cause;
	return out >= 0 && close(out) == 0 && sent == 0;
}

bool input_is_under(const char *path, const char *folder)
{
	const char *rest = text_after(path, folder);

	return rest && (!*rest || *rest == '/');
}

static const char *shared_suffix(const char *argument)
{
	if (*argument == '-')
		return NULL;
	for (const char *at = path_base(argument); (at = strstr(at, ".so")); at++)
		if (!at[3] || (at[3] == '.' && !at[3 + strspn(at + 3, ".0123456789")]))
			return at;
	return NULL;
}

bool input_is_shared(const char *argument)
{
	return shared_suffix(argument) != NULL;
}

const char *input_prefer_static(struct arena *arena, const char *folder, const char *argument)
{
	const char *suffix = shared_suffix(argument);

	if (!suffix)
		return argument;
	const char *archive = arena_printf(arena, "%.*s.a", (int)(suffix - argument), argument);
	return file_is_regular(path_join(arena, folder, archive)) ? archive : argument;
}

bool input_link(struct diag *diag, const char *target, const char *path)
{
	unlink(path);
	return symlink(target, path) == 0 || diag_error(diag, IN_FILE(path), "cannot link: %m");
}

const char *input_extend_variable(struct arena *arena, const char *variable, const char *first)
{
	const char *rest = getenv(variable);

	return rest && *rest ? arena_printf(arena, "%s=%s:%s", variable, first, rest)
	                     : arena_printf(arena, "%s=%s", variable, first);
}

bool input_is_newer(const struct stat *one, const struct stat *other)
{
	return one->st_mtim.tv_sec != other->st_mtim.tv_sec
	               ? one->st_mtim.tv_sec > other->st_mtim.tv_sec
	               : one->st_mtim.tv_nsec > other->st_mtim.tv_nsec;
}
