#include "base/file.h"

#include "base/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_CHUNK = 1 << 30 };

const char *path_join(struct region *region, const char *folder, const char *name)
{
	if (!folder || !*folder || name[0] == '/')
		return name;
	return region_printf(region, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
	                     name);
}

const char *path_absolute(struct region *region, const char *path)
{
	char cwd[PATH_MAX];

	return path[0] == '/' ? path : path_join(region, getcwd(cwd, sizeof(cwd)), path);
}

const char *path_clean(struct region *region, const char *path)
{
	struct words parts = {};

	for (char *rest = region_strdup(region, path), *part; (part = strsep(&rest, "/"));) {
		if (strcmp(part, "..") == 0 || strlen(part) > NAME_MAX)
			return nullptr;
		if (!TEXT_IS(part, "", "."))
			words_add(region, &parts, part);
	}
	return words_join(region, &parts, "/");
}

const char *path_real(struct region *region, const char *path)
{
	char real[PATH_MAX];

	return realpath(path, real) ? region_strdup(region, real) : path_absolute(region, path);
}

bool path_same(const char *one, const char *other)
{
	struct stat a, b;

	return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

bool path_is_under(const char *path, const char *folder)
{
	const char *rest = text_after(path, folder);

	return rest && (!*rest || *rest == '/' || TEXT_IS(folder, "/"));
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_folder(struct region *region, const char *path)
{
	return dirname(region_strdup(region, path));
}

const char *path_of_tools(struct region *region)
{
	char self[PATH_MAX];

	return path_folder(region,
	                   realpath("/proc/self/exe", self) ? self : program_invocation_name);
}

const char *path_of_data(struct region *region, const char *name)
{
	const char *prefix = path_folder(region, path_absolute(region, path_of_tools(region)));

	return path_join(region, path_join(region, prefix, CRUNCH_DATADIR), name);
}

const char *path_of_helper(struct region *region, const char *name)
{
	const char *folder = path_absolute(region, path_of_tools(region));

	if (!text_ends_with(folder, "/libexec/crunchgen"))
		folder = path_join(region, path_folder(region, folder), "libexec/crunchgen");
	return path_join(region, folder, name);
}

bool file_is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_private(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 &&
	       !(status.st_mode & (S_ISDIR(status.st_mode) ? S_IXOTH : S_IROTH));
}

bool file_is_newer(const struct stat *one, const struct stat *other)
{
	return one->st_mtim.tv_sec != other->st_mtim.tv_sec
	               ? one->st_mtim.tv_sec > other->st_mtim.tv_sec
	               : one->st_mtim.tv_nsec > other->st_mtim.tv_nsec;
}

char *file_read(struct region *region, const char *path, size_t limit, size_t *size)
{
	VEC(char) text = {};
	struct stat status;
	ssize_t got = -1;
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return nullptr;
	size_t expected = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
	for (size_t more = expected + 1; expected <= limit && text.count <= limit; more = 1) {
		VEC_RESERVE(region, &text, more);
		got = read(fd, text.items + text.count, text.capacity - text.count);
		if (got <= 0)
			break;
		text.count += got;
	}
	int cause = expected > limit || text.count > limit ? EFBIG : errno;
	close(fd);
	errno = cause;
	if (size)
		*size = text.count;
	return got == 0 ? text.items : nullptr;
}

bool file_starts_with(const char *path, const char *magic)
{
	char start[64];
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return false;
	ssize_t got = read(fd, start, sizeof(start));
	close(fd);
	return got >= (ssize_t)strlen(magic) && memcmp(start, magic, strlen(magic)) == 0;
}

bool file_contains(struct region *region, const char *path, const char *text)
{
	size_t size;
	const char *bytes = file_read(region, path, SIZE_MAX, &size);

	return bytes && memmem(bytes, size, text, strlen(text));
}

bool file_same_contents(struct region *region, const char *one, const char *other)
{
	size_t size, other_size;
	const char *bytes = file_read(region, one, SSIZE_MAX, &size);
	const char *other_bytes = bytes ? file_read(region, other, size, &other_size) : nullptr;

	return other_bytes && other_size == size && memcmp(bytes, other_bytes, size) == 0;
}

bool file_copy(const char *from, const char *to, mode_t mode)
{
	int in = open(from, O_RDONLY | O_CLOEXEC);

	if (in < 0)
		return false;
	int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	ssize_t sent = out < 0 ? -1 : 1;
	/* The first call shares blocks where the file system can; the second works anywhere. */
	while (sent > 0)
		if ((sent = copy_file_range(in, nullptr, out, nullptr, COPY_CHUNK, 0)) < 0)
			sent = sendfile(out, in, nullptr, COPY_CHUNK);
	int cause = errno;
	close(in);
	errno = cause;
	return out >= 0 && close(out) == 0 && sent == 0;
}

bool file_symlink(struct diag *diag, const char *target, const char *path)
{
	unlink(path);
	return symlink(target, path) == 0 || diag_error(diag, IN_FILE(path), "cannot link: %m");
}

bool file_make_folders(struct region *region, struct diag *diag, const char *path)
{
	if (file_is_folder(path))
		return true;
	const char *parent = path_folder(region, path);
	if (strcmp(parent, path) != 0 && !file_make_folders(region, diag, parent))
		return false;
	if (mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_folder(path)))
		return true;
	return diag_error(diag, IN_FILE(path), "cannot make the folder: %m");
}

static bool remove_at(int parent, const char *name)
{
	if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
		return true;
	if (errno != EISDIR)
		return false;
	fchmodat(parent, name, S_IRWXU, 0);
	DIR *folder = fdopendir(openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
	if (!folder)
		return false;
	bool ok = true;
	for (struct dirent *entry; ok && (entry = readdir(folder));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			ok = remove_at(dirfd(folder), entry->d_name);
	closedir(folder);
	return ok && unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool file_remove_tree(struct diag *diag, const char *path)
{
	return remove_at(AT_FDCWD, path) || diag_error(diag, IN_FILE(path), "cannot remove: %m");
}
