#include "base/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_TAIL_LINES = 20, NEARLY_FULL = 16 << 20 };

static bool is_changed(const struct words *changes, const char *entry)
{
	size_t length = strcspn(entry, "=");

	VEC_EACH (change, changes)
		if (strcspn(*change, "=") == length && strncmp(*change, entry, length) == 0)
			return true;
	return false;
}

/* Puts first at the start of the list that the variable holds, unless the list has it. */
static void prepend(struct region *region, struct words *environment, const char *variable,
                    const char *first)
{
	const char *start = region_printf(region, "%s=", variable);

	VEC_EACH (entry, environment) {
		const char *rest = text_after(*entry, start);

		if (rest && !strstr(rest, first))
			*entry = region_printf(region, "%s%s%s%s", start, first, *rest ? ":" : "",
			                       rest);
		if (rest)
			return;
	}
	words_add(region, environment, region_printf(region, "%s%s", start, first));
}

static void preload(struct region *region, struct words *environment, const char *name)
{
	const char *library = path_of_helper(region, name);

	/* LD_PRELOAD splits at spaces, but the search path does not. */
	if (strchr(library, ' ')) {
		prepend(region, environment, "LD_LIBRARY_PATH", path_folder(region, library));
		library = name;
	}
	prepend(region, environment, "LD_PRELOAD", library);
	prepend(region, environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

static char **environment_of(struct region *region, const struct process *process)
{
	struct words all = {}, changes = {};

	words_add_all(region, &changes, &process->environment);
	if (process->trace)
		words_add(region, &changes,
		          region_printf(region, TRACE_VARIABLE "=%s", process->trace->path));
	VEC_RESERVE(region, &all, 1);
	for (char **entry = environ; *entry && !process->isolated; entry++)
		if (!is_changed(&changes, *entry))
			words_add(region, &all, *entry);
	VEC_EACH (change, &changes)
		if (strchr(*change, '='))
			words_add(region, &all, *change);
	if (process->trace)
		preload(region, &all, "trace-preload.so");
	if (process->preload)
		preload(region, &all, process->preload);
	return (char **)all.items;
}

/* output is the descriptor for stdout and stderr, or -1 to inherit them. */
static pid_t spawn(struct region *region, const struct process *process, int output)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;

	if (process->trace && !trace_begin(process->trace))
		return -1;
	posix_spawn_file_actions_init(&actions);
	if (output >= 0) {
		posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
		posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
		posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	}
	if (process->folder)
		posix_spawn_file_actions_addchdir_np(&actions, process->folder);
	int cause = posix_spawnp(&pid, process->argv.items[0], &actions, nullptr,
	                         (char **)process->argv.items, environment_of(region, process));
	posix_spawn_file_actions_destroy(&actions);
	errno = cause;
	return cause ? -1 : pid;
}

const char *process_prepend(struct region *region, const char *variable, const char *first)
{
	const char *rest = getenv(variable);

	return rest && *rest ? region_printf(region, "%s=%s:%s", variable, first, rest)
	                     : region_printf(region, "%s=%s", variable, first);
}

pid_t process_start(struct region *region, const struct process *process)
{
	if (!process->log)
		return spawn(region, process, -1);
	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND | (process->append ? 0 : O_TRUNC);
	int log = open(process->log, flags, 0666);
	if (log < 0)
		return -1;
	pid_t pid = spawn(region, process, log);
	int cause = errno;
	close(log);
	errno = cause;
	return pid;
}

int process_wait(pid_t pid)
{
	int status;

	while (waitpid(pid, &status, 0) < 0)
		if (errno != EINTR)
			return 127;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_finish(struct region *region, const struct process *process, pid_t pid)
{
	int status = process_wait(pid);

	if (process->trace)
		trace_end(region, process->trace);
	return status;
}

static void note_tail(struct diag *diag, const char *text)
{
	const char *start = text + strlen(text);

	for (int lines = 0; start > text; start--)
		if (start[-1] == '\n' && ++lines > LOG_TAIL_LINES)
			break;
	diag_note(diag, "%s", start);
}

bool process_report(struct region *region, struct diag *diag, struct place place, const char *what,
                    const struct process *process, int status)
{
	if (status < 0)
		return diag_error(diag, place, "%s failed: cannot run '%s': %m", what,
		                  process->argv.items[0]);
	diag_error(diag, place, "%s failed with status %d", what, status);
	diag_note(diag, "command: %.1000s", words_quote(region, &process->argv));
	const char *log =
		process->log ? file_read(region, process->log, SIZE_MAX, nullptr) : nullptr;
	if (log && *log) {
		note_tail(diag, log);
		diag_note(diag, "whole log: %s", process->log);
	}
	/* The tool's own word for it may not have fitted in the log, and its output is gone. */
	struct statvfs disk;
	const char *folder = process->log ? path_folder(region, process->log) : nullptr;
	if (folder && statvfs(folder, &disk) == 0 && disk.f_blocks &&
	    (disk.f_bavail * disk.f_frsize < NEARLY_FULL || (disk.f_files && !disk.f_favail)))
		diag_note(diag, "the likely cause, in %s: %s", folder, strerror(ENOSPC));
	return false;
}

bool process_run(struct region *region, struct diag *diag, struct place place, const char *what,
                 const struct process *process)
{
	pid_t pid = process_start(region, process);
	int status = pid < 0 ? -1 : process_finish(region, process, pid);

	return status == 0 || process_report(region, diag, place, what, process, status);
}

char *process_output(struct region *region, struct diag *diag, struct place place, const char *what,
                     const struct process *process)
{
	int fd = memfd_create("output", MFD_CLOEXEC);
	pid_t pid = fd < 0 ? -1 : spawn(region, process, fd);
	int status = pid < 0 ? -1 : process_finish(region, process, pid);

	if (status != 0)
		process_report(region, diag, place, what, process, status);
	if (fd < 0)
		return nullptr;
	off_t size = lseek(fd, 0, SEEK_END);
	char *text = region_alloc(region, size + 1, 1);
	bool whole = pread(fd, text, size, 0) == size;
	close(fd);
	if (status != 0)
		note_tail(diag, text);
	else if (!whole)
		diag_error(diag, place, "%s failed: cannot read its output", what);
	return status == 0 && whole ? text : nullptr;
}

const char *process_find(struct region *region, const char *name)
{
	const char *search = getenv("PATH");
	char *rest = region_strdup(region, strchr(name, '/') ? ""
	                                   : search          ? search
	                                                     : "/bin:/usr/bin");

	while (rest) {
		const char *path = path_join(region, strsep(&rest, ":"), name);

		if (file_is_regular(path) && access(path, X_OK) == 0)
			return path;
	}
	return nullptr;
}
