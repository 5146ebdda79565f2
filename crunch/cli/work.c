#include "cli/work.h"

#include "base/file.h"
#include "inspect/size.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static void unlock(void *fd)
{
	close(*(int *)fd);
}

const char *work_folder(struct region *region, const char *output, const char *work)
{
	return path_absolute(region, work ? work : region_printf(region, "%s.work", output));
}

const char *work_stripped(struct region *region, const char *work)
{
	return path_join(region, work, "stripped");
}

/* A folder with no lock is not ours yet, and what we would put in it may be the user's. */
static bool may_adopt(struct region *region, struct diag *diag, const char *work)
{
	static const char *const names[] = { "bench",   "crunch.ld", "crunch.o", "crunch.stamp",
		                             "kept",    "libraries", "lto",      "made",
		                             "make",    "objects",   "packages", "profile",
		                             "runtime", "size.json", "stripped", "toolchain" };

	for (size_t i = 0; i < COUNT_OF(names) && !file_is_regular(path_join(region, work, "lock"));
	     i++) {
		if (access(path_join(region, work, names[i]), F_OK) != 0)
			continue;
		diag_error(diag, IN_FILE(work),
		           "this is no work folder, and a build would replace '%s' in it",
		           names[i]);
		diag_note(diag, "name another with --work DIR");
		return false;
	}
	return true;
}

const char *work_open(struct region *region, struct diag *diag, const char *output,
                      const char *work)
{
	work = work_folder(region, output, work);
	if (!may_adopt(region, diag, work) || !file_make_folders(region, diag, work))
		return nullptr;
	int fd = open(path_join(region, work, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	if (fd >= 0) {
		region_defer(region, unlock, region_copy(region, &fd, sizeof(fd)));
		if (flock(fd, LOCK_EX | LOCK_NB) == 0)
			return work;
		diag_warning(diag, IN_FILE(work), "waiting for another build in this folder");
		if (flock(fd, LOCK_EX) == 0)
			return work;
	}
	diag_error(diag, IN_FILE(work), "cannot lock the work folder: %m");
	return nullptr;
}

const char *work_twin(struct region *region, const struct job_options *options)
{
	return region_printf(region, "%s/%s.unstripped", options->work, path_base(options->output));
}

bool work_may_write(struct region *region, struct diag *diag, const struct job_options *options)
{
	/* If its twin is here, this folder has made the output, though that may be damaged now. */
	bool is_earlier = file_is_regular(work_twin(region, options)) ||
	                  manifest_read(region, &(struct diag){}, options->output);

	return output_may_replace(diag, options->output, "binary", is_earlier, nullptr);
}

/* Everything that the output depends on, other than the files that the stages read. */
static struct words key_of(struct region *region, const struct job *job)
{
	static const char *const environment[] = { "LIBRARY_PATH", "COMPILER_PATH",
		                                   "GCC_EXEC_PREFIX", "REALGCC" };
	const struct config *config = job->config;
	const struct job_options *options = &job->options;
	struct words key = {};

	WORDS_ADD(region, &key, path_absolute(region, options->output), path_of_tools(region),
	          options->no_arena || config->no_arena ? "" : "arena",
	          options->no_ordering ? "" : "ordering", config->libs_so.count ? "dynamic" : "",
	          config->profile ? path_absolute(region, config->profile) : "");
	for (size_t i = 0; i < COUNT_OF(environment); i++) {
		const char *value = getenv(environment[i]);

		words_add(region, &key, value ? value : "");
	}
	for (size_t i = 0; i < config->programs.count; i++) {
		const struct link_line *line = &job->capture->lines[i];

		WORDS_ADD(region, &key, config->programs.items[i].name,
		          config->programs.items[i].privileged ? "privileged" : "", line->folder,
		          line->package ? line->package : "", words_quote(region, &line->driver),
		          words_quote(region, &line->args));
	}
	VEC_EACH (name, &config->names)
		WORDS_ADD(region, &key, name->name, config->programs.items[name->program].name,
		          name->folder, words_quote(region, &name->args));
	return key;
}

/* The output's own times change whenever a link to it is made, so it is compared by content. */
bool work_is_fresh(struct region *region, const struct job *job)
{
	const char *work = job->options.work;
	struct words key = key_of(region, job);

	return stamp_is_fresh(region, path_join(region, work, "crunch.stamp"), &key) &&
	       file_same_contents(region, work_stripped(region, work), job->options.output);
}

bool work_note_fresh(struct region *region, struct diag *diag, const struct job *job,
                     struct stamp *stamp)
{
	const char *work = job->options.work;
	struct words key = key_of(region, job);

	stamp_add(region, stamp, path_join(region, path_of_tools(region), "crunchgen"));
	stamp_add(region, stamp, work_twin(region, &job->options));
	stamp_add(region, stamp, work_stripped(region, work));
	stamp_add(region, stamp, size_path(region, work));
	return stamp_write(region, diag, stamp, path_join(region, work, "crunch.stamp"), &key);
}
