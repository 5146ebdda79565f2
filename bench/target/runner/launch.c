#include "launch.h"

#include "host.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHOWN_ERROR_BYTES = 2000, EVICT_TRIES = 20 };

static int null_fd, errors_fd, home_fd;
static double time_limit;
static volatile sig_atomic_t running, stopped_by, exec_error;

/* Becoming the reaper first hands us the command's own children, to be ended as well. */
static void stop(int signal_number)
{
	stopped_by = signal_number;
	if (!running)
		_exit(128 + signal_number);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	kill(running, SIGKILL);
}

static void end_orphans(void)
{
	for (char text[32];;) {
		FILE *children = fopen("/proc/thread-self/children", "re");
		pid_t pid = children && fgets(text, sizeof(text), children) ? atoi(text) : 0;

		if (children)
			fclose(children);
		if (pid <= 0 || kill(pid, SIGKILL) != 0 || waitpid(pid, NULL, 0) < 0)
			return;
	}
}

void launch_set_up(double timeout)
{
	struct sigaction action = { .sa_handler = stop, .sa_flags = SA_RESTART };

	time_limit = timeout;
	null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);
	home_fd = open(".", O_PATH | O_CLOEXEC);
	if (null_fd < 0 || home_fd < 0)
		err(1, "cannot open %s", null_fd < 0 ? "/dev/null" : "the current folder");
	errors_fd = memfd_create("errors", MFD_CLOEXEC);
	signal(SIGCHLD, SIG_DFL);
	sigaction(SIGALRM, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static bool is_cached(int fd)
{
	size_t size = lseek(fd, 0, SEEK_END), pages = size / sysconf(_SC_PAGESIZE);
	unsigned char *present = calloc(pages + 1, 1);
	void *map = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
	bool cached = false;

	if (present && map != MAP_FAILED && mincore(map, size, present) == 0)
		for (size_t page = 0; page <= pages; page++)
			cached |= present[page] & 1;
	if (map != MAP_FAILED)
		munmap(map, size);
	free(present);
	return cached;
}

/* Pages that the last run's read-ahead still has in flight need another try. */
static bool evict(const char *path, int tries)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool cached = true;

	if (fd < 0)
		err(1, "cannot evict %s", path);
	for (int try = 0; cached && try < tries; try++) {
		if (try) {
			fdatasync(fd);
			usleep(500);
		}
		posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
		cached = is_cached(fd);
	}
	close(fd);
	return !cached;
}

/* All that is timed. vfork copies no page tables, so this process's size does not count. */
static int time_step(const struct plan_step *step, char **env, int errors, int cgroup,
                     struct rusage *usage, double *wall)
{
	int status = 0;
	double start = host_clock();
	/* NOLINTBEGIN(*.vfork,*.Vfork,bugprone-unsafe-functions) */
	pid_t pid = vfork();

	if (pid == 0) {
		dup2(null_fd, STDIN_FILENO);
		dup2(null_fd, STDOUT_FILENO);
		dup2(errors, STDERR_FILENO);
		if (cgroup < 0 || write(cgroup, "0", 1) == 1)
			execve(step->path, step->argv.items, env);
		exec_error = errno;
		_exit(127);
	}
	/* NOLINTEND(*.vfork,*.Vfork,bugprone-unsafe-functions) */
	running = pid > 0 ? pid : 0;
	if (pid < 0 || wait4(pid, &status, 0, usage) < 0)
		err(1, "cannot start %s", step->path);
	*wall = host_clock() - start;
	running = 0;
	return status;
}

static void show_errors(int errors)
{
	char text[SHOWN_ERROR_BYTES];

	if (errors == null_fd) {
		fputs("its own messages are kept only in the first warm-up round\n", stderr);
		return;
	}
	off_t size = lseek(errors, 0, SEEK_END);
	ssize_t got = pread(errors, text, sizeof(text),
	                    size > SHOWN_ERROR_BYTES ? size - SHOWN_ERROR_BYTES : 0);

	if (got > 0)
		fwrite(text, 1, got, stderr);
}

static void check(const struct plan_subject *subject, const struct plan_step *step, int status,
                  int errors)
{
	long expected = step->timed ? subject->status : 0;
	const char *what = step->timed ? "" : "preparing ";

	if (stopped_by) {
		end_orphans();
		if (stopped_by != SIGALRM)
			exit(128 + stopped_by);
		warnx("%s'%s' ran past the timeout of %g s", what, subject->label, time_limit);
	} else if (exec_error) {
		warnx("cannot execute %s: %s", step->path, strerror(exec_error));
		exit(1);
	} else if (WIFSIGNALED(status)) {
		warnx("%s'%s' was killed by signal %d (%s)", what, subject->label, WTERMSIG(status),
		      strsignal(WTERMSIG(status)));
	} else if (expected != ANY_STATUS && WEXITSTATUS(status) != expected) {
		warnx("%s'%s' exited with status %d, not %ld", what, subject->label,
		      WEXITSTATUS(status), expected);
	} else {
		return;
	}
	show_errors(errors);
	exit(1);
}

static void set_timer(double seconds)
{
	struct itimerval timer = { .it_value.tv_sec = (time_t)seconds };

	timer.it_value.tv_usec = (seconds - timer.it_value.tv_sec) * 1e6;
	setitimer(ITIMER_REAL, &timer, NULL);
}

static void add_usage(struct cost *cost, const struct rusage *usage, double wall)
{
	cost->wall += wall;
	cost->user += usage->ru_utime.tv_sec * 1e6 + usage->ru_utime.tv_usec;
	cost->system += usage->ru_stime.tv_sec * 1e6 + usage->ru_stime.tv_usec;
	cost->minor_faults += usage->ru_minflt;
	cost->major_faults += usage->ru_majflt;
	cost->read_kib += usage->ru_inblock / 2;
	if (usage->ru_maxrss > cost->peak_kib)
		cost->peak_kib = usage->ru_maxrss;
}

struct cost launch(const struct plan_subject *subject, bool keep_errors)
{
	static int evict_tries = EVICT_TRIES;
	struct cost cost = { 0 };
	int errors = keep_errors && errors_fd >= 0 ? errors_fd : null_fd;
	int cgroup = subject->cgroup ? open(subject->cgroup, O_WRONLY | O_CLOEXEC) : -1;
	size_t evicted = 0;

	if (subject->cgroup && cgroup < 0)
		err(1, "%s", subject->cgroup);
	if (fchdir(home_fd) != 0 || (subject->folder && chdir(subject->folder) != 0))
		err(1, "cannot run in %s", subject->folder ? subject->folder : "this folder");
	for (const struct plan_step *step = subject->steps; step; step = step->next) {
		struct rusage usage;
		double wall;

		while (step->timed && evicted < subject->evict.count) {
			if (evict(subject->evict.items[evicted++], evict_tries))
				continue;
			cost.still_cached = true;
			evict_tries = 1;
		}
		if (errors != null_fd && ftruncate(errors, 0) == 0)
			lseek(errors, 0, SEEK_SET);
		set_timer(time_limit);
		int status = time_step(step, subject->env.items, errors, step->timed ? cgroup : -1,
		                       &usage, &wall);
		set_timer(0);
		check(subject, step, status, errors);
		if (step->timed)
			add_usage(&cost, &usage, wall);
	}
	if (cgroup >= 0)
		close(cgroup);
	return cost;
}
