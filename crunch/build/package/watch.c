#include "build/package/watch.h"

#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "build/package/journal.h"
#include "build/package/notes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

#define RUN_PREFIX "run-"

struct watch {
	struct region *region;
	struct diag *diag;
	const char *path;  /* the record */
	const char *files; /* holds a recorder's folder for each run, so that runs may overlap */
	const char *home;
	struct map states; /* of the recorded programs, when the run began */
	int lock;          /* the record's folder, locked while a run begins or ends */
};

static bool read_existing(const struct watch *watch, struct record *record)
{
	struct stat status;

	if (stat(watch->path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
		return true;
	if (!S_ISREG(status.st_mode))
		return diag_error(watch->diag, IN_FILE(watch->path), "not a regular file");
	return record_read(watch->region, watch->diag, NOWHERE, watch->path, record);
}

/* Returns a descriptor whose lock says that the run is alive, or -1. */
static int begin(struct watch *watch, struct process *process)
{
	struct region *region = watch->region;
	char *home = region_printf(region, "%s/" RUN_PREFIX "XXXXXX", watch->files);
	struct words settings = {};
	struct record record = {};

	/* A file that is not a record is refused before a long build, not after it. */
	if (!read_existing(watch, &record) || !file_make_folders(region, watch->diag, watch->files))
		return -1;
	VEC_EACH (link, &record.links)
		map_put(region, &watch->states, link->output, stamp_state(region, link->output));
	int alive = mkdtemp(home) ? open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	if (alive < 0) {
		diag_error(watch->diag, IN_FILE(watch->files), "cannot make a folder here: %m");
		return -1;
	}
	flock(alive, LOCK_EX);
	watch->home = home;
	notes_add(region, &settings, SETTING_MODE, "observe");
	journal_intercept(region, home, process);
	if (journal_prepare(region, watch->diag, home, &settings))
		return alive;
	close(alive);
	return -1;
}

/* The folders of runs that have ended, this one last. *alive counts those that have not. */
static struct words ended_runs(const struct watch *watch, size_t *alive)
{
	DIR *entries = opendir(watch->files);
	struct words homes = {};

	for (struct dirent *entry; entries && (entry = readdir(entries));) {
		const char *home = path_join(watch->region, watch->files, entry->d_name);
		int fd = text_after(entry->d_name, RUN_PREFIX) ? open(home, O_RDONLY | O_CLOEXEC)
		                                               : -1;

		if (fd < 0)
			continue;
		if (flock(fd, LOCK_EX | LOCK_NB) == 0)
			words_add(watch->region, &homes, home);
		else if (strcmp(home, watch->home) != 0)
			++*alive;
		close(fd);
	}
	if (entries)
		closedir(entries);
	words_add(watch->region, &homes, watch->home);
	return homes;
}

static bool clean_up(const struct watch *watch, const char *home, const struct record *record)
{
	struct region *region = watch->region;

	unlink(path_join(region, home, "journal"));
	unlink(path_join(region, home, "settings"));
	unlink(path_join(region, home, "recorder"));
	if (!journal_prune(region, watch->diag, home, record))
		return false;
	rmdir(path_join(region, home, "saved"));
	rmdir(home);
	return true;
}

/* A program that the command has replaced unseen would be crunched as it used to be. */
static void drop_overtaken(const struct watch *watch, struct record *record)
{
	size_t kept = 0;

	VEC_EACH (link, &record->links) {
		const char *before = map_get(&watch->states, link->output);

		if ((before && strcmp(before, stamp_state(watch->region, link->output)) == 0) ||
		    !record_is_overtaken(watch->region, link)) {
			record->links.items[kept++] = *link;
			continue;
		}
		diag_warning(watch->diag, IN_FILE(watch->path),
		             "%s was made again unseen, so its old link is dropped", link->output);
		diag_note(watch->diag, RECORD_BLIND_SPOTS);
	}
	record->links.count = kept;
}

static bool finish(const struct watch *watch, int status)
{
	struct region *region = watch->region;
	size_t others = 0;
	struct words homes = ended_runs(watch, &others);
	struct record record = {};

	if (!read_existing(watch, &record))
		return false;
	/* A run that was killed has left links that make will not repeat. */
	VEC_EACH (home, &homes) {
		struct journal journal = journal_read(region, *home);

		VEC_EACH (link, &journal.record.links)
			VEC_PUSH(region, &record.links, *link);
	}
	record_tidy(region, &record);
	bool is_empty = !record.links.count;
	/* A run that is still going may have seen what this one has not. */
	if (!others)
		drop_overtaken(watch, &record);
	if (!record_write(region, watch->diag, watch->path, &record))
		return false;
	if (is_empty && status == 0) {
		diag_warning(watch->diag, IN_FILE(watch->path), "the command linked no program");
		diag_note(watch->diag, "if the build was up to date, clean it and record it again");
		diag_note(watch->diag, RECORD_BLIND_SPOTS);
	}
	VEC_EACH (home, &homes)
		if (!clean_up(watch, *home, &record))
			return false;
	rmdir(watch->files);
	return true;
}

static int run(const struct watch *watch, const struct process *process)
{
	pid_t pid = process_start(watch->region, process);

	if (pid < 0) {
		int status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;

		diag_error(watch->diag, NOWHERE, "cannot run '%s': %m", process->argv.items[0]);
		return status;
	}
	/* An interrupt is for the build. What it has linked by then is still worth keeping. */
	void (*before)(int) = signal(SIGINT, SIG_IGN);
	int status = process_wait(pid);
	signal(SIGINT, before);
	return status;
}

int watch_command(struct region *region, struct diag *diag, const char *path,
                  const struct words *command)
{
	const char *folder = path_real(region, path_folder(region, path));
	struct process process = { .argv = *command };
	struct watch watch = { .region = region,
		               .diag = diag,
		               .path = path,
		               .files = region_printf(region, "%s/%s.files", folder,
		                                      path_base(path)),
		               .lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) };
	int status = -1;

	if (watch.lock < 0) {
		diag_error(diag, IN_FILE(path), "cannot write: %m");
		return -1;
	}
	flock(watch.lock, LOCK_EX);
	int alive = begin(&watch, &process);
	flock(watch.lock, LOCK_UN);
	if (alive >= 0) {
		status = run(&watch, &process);
		flock(watch.lock, LOCK_EX);
		if (!finish(&watch, status))
			status = -1;
		close(alive);
	}
	close(watch.lock);
	return status;
}
