/* The work folder, which one build at a time may use. */
#include "base/file.h"
#include "pipeline/pipeline.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static void unlock(void *fd)
{
	close(*(int *)fd);
}

const char *pipeline_work_folder(struct arena *arena, const char *output, const char *work)
{
	return path_absolute(arena, work ? work : arena_printf(arena, "%s.work", output));
}

const char *pipeline_stripped(struct arena *arena, const char *work)
{
	return path_join(arena, work, "stripped");
}

/* A folder with no lock is not ours yet, and what we would put in it may be the user's. */
static bool may_adopt(struct arena *arena, struct diag *diag, const char *work)
{
	static const char *const names[] = { "bench",   "crunch.ld", "crunch.o", "crunch.stamp",
		                             "kept",    "libraries", "lto",      "made",
		                             "make",    "objects",   "packages", "profile",
		                             "runtime", "size.json", "stripped", "toolchain" };

	for (size_t i = 0; i < COUNT_OF(names) && !file_is_regular(path_join(arena, work, "lock"));
	     i++) {
		if (access(path_join(arena, work, names[i]), F_OK) != 0)
			continue;
		diag_error(diag, IN_FILE(work),
		           "this is no work folder, and a build would replace '%s' in it",
		           names[i]);
		diag_note(diag, "name another with --work DIR");
		return false;
	}
	return true;
}

const char *pipeline_open_work(struct arena *arena, struct diag *diag, const char *output,
                               const char *work)
{
	work = pipeline_work_folder(arena, output, work);
	if (!may_adopt(arena, diag, work) || !file_make_folders(arena, diag, work))
		return nullptr;
	int fd = open(path_join(arena, work, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	if (fd >= 0) {
		arena_defer(arena, unlock, arena_copy(arena, &fd, sizeof(fd)));
		if (flock(fd, LOCK_EX | LOCK_NB) == 0)
			return work;
		diag_warning(diag, IN_FILE(work), "waiting for another build in this folder");
		if (flock(fd, LOCK_EX) == 0)
			return work;
	}
	diag_error(diag, IN_FILE(work), "cannot lock the work folder: %m");
	return nullptr;
}

const char *pipeline_twin(struct arena *arena, const struct pipeline_options *options)
{
	return arena_printf(arena, "%s/%s.unstripped", options->work, path_base(options->output));
}
