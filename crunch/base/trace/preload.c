/*
 * The tracing library. It stands in for libc's functions that take a path, and for getenv. It may
 * be loaded into a program on any libc, at any point of its start-up, so it allocates nothing and
 * does its own work with bare system calls.
 *
 * No libc header declares the functions here, since they differ in how they do so.
 */
#include "base/trace/notes.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <linux/fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

extern char **environ;
long syscall(long number, ...);

static char trace[PATH_MAX];

static char *find_variable(const char *name)
{
	size_t length = strlen(name);

	for (char **entry = environ; entry && *entry; entry++)
		if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
			return *entry + length + 1;
	return nullptr;
}

/* The folder that a relative path starts from. Returns its length, or less than 1. */
static long find_folder(int folder, char *path)
{
	char name[32] = "/proc/self/fd/", *end = name + strlen(name);

	if (folder == AT_FDCWD)
		return syscall(SYS_getcwd, path, PATH_MAX) - 1;
	for (int rest = folder; rest >= 10; rest /= 10)
		end++;
	for (; *end != '/'; folder /= 10)
		*end-- = '0' + folder % 10;
	return syscall(SYS_readlinkat, AT_FDCWD, name, path, PATH_MAX - 1);
}

/* One write, so that the notes of processes that run side by side do not mix. */
static void note(enum trace_tag tag, int folder, const char *text)
{
	int cause = errno;
	char line[2 * PATH_MAX + 2];
	long length = 0;

	if (!*trace || !text || !*text || strlen(text) >= PATH_MAX)
		return;
	line[0] = tag;
	if (*text != '/' && tag != TRACE_VARIABLE_READ &&
	    (length = find_folder(folder, line + 1)) > 0)
		line[++length] = '/';
	long fd = length < 0
	                  ? -1
	                  : syscall(SYS_openat, AT_FDCWD, trace, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd >= 0) {
		syscall(SYS_write, fd, line, stpcpy(line + 1 + length, text) + 1 - line);
		syscall(SYS_close, fd);
	}
	errno = cause;
}

static void note_outcome(bool succeeded, enum trace_tag tag, int folder, const char *path)
{
	if (succeeded || errno != EFAULT)
		note(succeeded                             ? tag
		     : errno == ENOENT || errno == ENOTDIR ? TRACE_MISSING
		                                           : TRACE_FOUND,
		     folder, path);
}

static int note_library(struct dl_phdr_info *library, size_t, void *)
{
	if (library->dlpi_name && *library->dlpi_name == '/' &&
	    !strstr(library->dlpi_name, "-preload.so"))
		note(TRACE_FOUND, AT_FDCWD, library->dlpi_name);
	return 0;
}

[[gnu::constructor]] static void begin()
{
	const char *path = find_variable(TRACE_VARIABLE);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *self = (const char *)getauxval(AT_EXECFN);
	char start[2] = {}, program[PATH_MAX];
	long length;

	if (!path || !self || strlen(path) >= sizeof(trace))
		return;
	int cause = errno;
	stpcpy(trace, path);
	long fd = syscall(SYS_openat, AT_FDCWD, self, O_RDONLY | O_CLOEXEC);
	syscall(SYS_read, fd, start, sizeof(start));
	syscall(SYS_close, fd);
	note(start[0] == '#' && start[1] == '!' ? TRACE_SCRIPT : TRACE_FOUND, AT_FDCWD, self);
	dl_iterate_phdr(note_library, nullptr);
	/* A compiler cache's own files change all the time. On a hit, only -MD tells of the
	 * headers. */
	length = syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program, sizeof(program) - 1);
	program[length > 0 ? length : 0] = '\0';
	if (strstr(program, "bin/ccache") || strstr(program, "bin/sccache") ||
	    strstr(program, "bin/distcc"))
		*trace = '\0';
	errno = cause;
}

char *getenv(const char *name)
{
	note(TRACE_VARIABLE_READ, AT_FDCWD, name);
	return find_variable(name);
}

static enum trace_tag tag_of_flags(int flags)
{
	return (flags & O_ACCMODE) != O_RDONLY ? TRACE_WRITTEN : TRACE_FOUND;
}

static enum trace_tag tag_of_mode(const char *mode)
{
	return strpbrk(mode, "wa+") ? TRACE_WRITTEN : TRACE_FOUND;
}

#define REAL(name)                                                                                 \
	static typeof(name) *real;                                                                 \
	if (!real)                                                                                 \
	real = dlsym(RTLD_NEXT, #name)

/* Defines a function that calls libc's, and notes the path. failure is what it returns for that. */
#define WRAP(type, name, parameters, arguments, failure, tag, folder)                              \
	type name parameters                                                                       \
	{                                                                                          \
		REAL(name);                                                                        \
		type result = real arguments;                                                      \
		note_outcome(result != (failure), tag, folder, path);                              \
		return result;                                                                     \
	}

/* The mode is an optional argument, which is harmless to fetch when it is absent. */
#define WRAP_OPEN(name, folder, arguments, ...)                                                    \
	int name(__VA_ARGS__, int flags, ...)                                                      \
	{                                                                                          \
		va_list rest;                                                                      \
		REAL(name);                                                                        \
		va_start(rest);                                                                    \
		int mode = va_arg(rest, int);                                                      \
		va_end(rest);                                                                      \
		int result = real arguments;                                                       \
		note_outcome(result >= 0, tag_of_flags(flags), folder, path);                      \
		return result;                                                                     \
	}

/* clang-format off */
#define LOOK(name, parameters, arguments, folder) WRAP(int, name, parameters, arguments, -1, TRACE_FOUND, folder)

/* Each of these has a twin for large files. The __x ones are what programs for an old glibc call. */
#define WRAP_FAMILY(size) \
	WRAP_OPEN(open##size, AT_FDCWD, (path, flags, mode), const char *path) \
	WRAP_OPEN(openat##size, at, (at, path, flags, mode), int at, const char *path) \
	WRAP(int, __open##size##_2, (const char *path, int flags), (path, flags), \
	     -1, tag_of_flags(flags), AT_FDCWD) \
	WRAP(int, __openat##size##_2, (int at, const char *path, int flags), (at, path, flags), \
	     -1, tag_of_flags(flags), at) \
	WRAP(int, creat##size, (const char *path, int mode), (path, mode), \
	     -1, TRACE_WRITTEN, AT_FDCWD) \
	WRAP(void *, fopen##size, (const char *path, const char *mode), (path, mode), \
	     nullptr, tag_of_mode(mode), AT_FDCWD) \
	WRAP(void *, freopen##size, (const char *path, const char *mode, void *old), \
	     (path, mode, old), nullptr, tag_of_mode(mode), AT_FDCWD) \
	LOOK(stat##size, (const char *path, void *to), (path, to), AT_FDCWD) \
	LOOK(lstat##size, (const char *path, void *to), (path, to), AT_FDCWD) \
	LOOK(fstatat##size, (int at, const char *path, void *to, int how), (at, path, to, how), at) \
	LOOK(__xstat##size, (int abi, const char *path, void *to), (abi, path, to), AT_FDCWD) \
	LOOK(__lxstat##size, (int abi, const char *path, void *to), (abi, path, to), AT_FDCWD) \
	LOOK(__fxstatat##size, (int abi, int at, const char *path, void *to, int how), \
	     (abi, at, path, to, how), at)

WRAP_FAMILY()
WRAP_FAMILY(64)
LOOK(statx, (int at, const char *path, int how, unsigned mask, void *to), (at, path, how, mask, to), at)
LOOK(access, (const char *path, int mode), (path, mode), AT_FDCWD)
LOOK(eaccess, (const char *path, int mode), (path, mode), AT_FDCWD)
LOOK(euidaccess, (const char *path, int mode), (path, mode), AT_FDCWD)
LOOK(faccessat, (int at, const char *path, int mode, int how), (at, path, mode, how), at)
WRAP(void *, opendir, (const char *path), (path), nullptr, TRACE_LISTED, AT_FDCWD)
WRAP(int, rename, (const char *old, const char *path), (old, path), -1, TRACE_WRITTEN, AT_FDCWD)
WRAP(int, renameat, (int from, const char *old, int at, const char *path), (from, old, at, path),
     -1, TRACE_WRITTEN, at)
WRAP(int, renameat2, (int from, const char *old, int at, const char *path, unsigned how),
     (from, old, at, path, how), -1, TRACE_WRITTEN, at)
/* clang-format on */
