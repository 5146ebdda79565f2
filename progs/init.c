/*
 * Process 1 of a rescue: mounts the kernel's file systems, runs /etc/rc, keeps a shell on the
 * console and reaps orphans. It needs no program but the shell.
 */
#include "lib/boot.h"
#include "lib/mounts.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#define RC "/etc/rc"

static sigset_t handled;
/* False in a container, whose file systems and console are not this init's to take over. */
static bool owns_machine;

static void mount_kernel_folder(const char *type, const char *path, unsigned long flags)
{
	mkdir(path, 0755);
	if (!boot_is_mounted(path) && mount(type, path, type, flags | MS_NOSUID, NULL))
		notice("cannot mount %s: %m", path);
}

static void take_terminal(const char *path)
{
	int fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK);

	if (fd < 0)
		return;
	fcntl(fd, F_SETFL, 0);
	for (int standard = 0; standard <= STDERR_FILENO; standard++)
		dup2(fd, standard);
	if (fd > STDERR_FILENO)
		close(fd);
}

static void prepare_system(void)
{
	static const char links[][2][16] = {
		{ "/proc/self/fd", "/dev/fd" },
		{ "fd/0", "/dev/stdin" },
		{ "fd/1", "/dev/stdout" },
		{ "fd/2", "/dev/stderr" },
	};

	umask(022);
	mount_kernel_folder("devtmpfs", "/dev", 0);
	/* The kernel opens nothing for an image without /dev/console. */
	if (fcntl(STDIN_FILENO, F_GETFD) < 0)
		take_terminal("/dev/console");
	mount_kernel_folder("proc", "/proc", MS_NODEV | MS_NOEXEC);
	mount_kernel_folder("sysfs", "/sys", MS_NODEV | MS_NOEXEC);
	if (owns_machine)
		mount_kernel_folder("devpts", "/dev/pts", MS_NOEXEC);
	for (size_t i = 0; owns_machine && i < COUNT(links); i++)
		if (symlink(links[i][0], links[i][1]) && errno != EEXIST)
			notice("%s: %m", links[i][1]);
	if (boot_in_initramfs())
		input_close(
			output_open(AT_FDCWD, SWITCH_REQUEST, O_WRONLY | O_CREAT | O_TRUNC, 0600));
	setenv("PATH", "/rescue:/usr/sbin:/usr/bin:/sbin:/bin", 1);
	setenv("HOME", "/", 0);
	setenv("TERM", "linux", 0);
}

/*
 * In a large crunch, every later exec is faster if the code is in a huge page. Copying it there
 * takes a moment, so a child does that. Where the kernel cannot, nothing changes.
 */
static void ask_for_huge_page(void)
{
	enum { HUGE_PAGE = 2 << 20, COLLAPSE = 25 };
	extern char __executable_start[], _etext[];
	size_t size = ((size_t)_etext - (size_t)__executable_start) & -(size_t)HUGE_PAGE;

	if (size && fork() == 0) {
		for (int tries = 0;
		     tries < 3 && madvise(__executable_start, size, COLLAPSE) && errno == EAGAIN;
		     tries++)
			continue;
		_exit(0);
	}
}

/* Job control needs the terminal behind /dev/console, which the kernel lists last. */
static void control_terminal(void)
{
	struct buffer active = { 0 };
	struct stat st;
	char path[64];

	if (!fstat(STDIN_FILENO, &st) && st.st_rdev == makedev(5, 1) &&
	    file_load("/sys/class/tty/console/active", &active)) {
		const char *space = strrchr(active.data, ' '),
			   *name = space ? space + 1 : active.data;

		snprintf(path, sizeof path, "/dev/%.*s", (int)strcspn(name, "\n"), name);
		take_terminal(path);
	}
	ioctl(STDIN_FILENO, TIOCSCTTY, owns_machine);
}

/*
 * Starts the script, or with NULL a login shell. A script gets no controlling terminal, because
 * losing it at the end would hang up on what the script left running.
 */
static pid_t start(char *script)
{
	char *shell[] = { "sh", script ? script : "-l", NULL };
	pid_t child = fork();

	if (child < 0)
		notice("fork: %m");
	if (child)
		return child;
	sigprocmask(SIG_UNBLOCK, &handled, NULL);
	setsid();
	if (script)
		execv(script, shell + 1);
	else
		control_terminal();
	execv("/bin/sh", shell);
	execvp("sh", shell);
	die("cannot run a shell: %m");
}

/* Waits three seconds at most. */
static void await_children(void)
{
	const struct timespec tick = { .tv_nsec = 10000000 };

	for (int ticks = 0; ticks < 300; ticks++) {
		pid_t reaped;

		while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
			continue;
		if (reaped < 0)
			return;
		nanosleep(&tick, NULL);
	}
}

static void end_processes(void)
{
	kill(-1, SIGTERM);
	/* An interactive shell ignores SIGTERM, and a stopped job cannot act on it. */
	kill(-1, SIGHUP);
	kill(-1, SIGCONT);
	await_children();
	kill(-1, SIGKILL);
	await_children();
}

static void power_down(int signal)
{
	end_processes();
	sync();
	if (owns_machine) {
		mount_kernel_folder("proc", "/proc", 0);
		mounts_release_all(NULL, 0, true);
	}
	reboot(boot_power_command(signal));
	if (!owns_machine)
		exit(0);
	notice("cannot power down: %m");
}

static void switch_root(void)
{
	struct buffer request = { 0 }, words = { 0 };

	file_load(SWITCH_REQUEST, &request);
	for (char *word = request.data; word < request.data + request.size;
	     word += strlen(word) + 1)
		buffer_add(&words, &word, sizeof word);
	if (words.size >= 2 * sizeof(char *)) {
		buffer_add(&words, &(char *){ NULL }, sizeof(char *));
		end_processes();
		sigprocmask(SIG_UNBLOCK, &handled, NULL);
		boot_switch_root((char **)words.data);
		sigprocmask(SIG_BLOCK, &handled, NULL);
		prepare_system();
	}
	buffer_free(&request);
	buffer_free(&words);
}

static time_t seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

/* Returns when the child is gone, and no sooner than `least` seconds after it started. */
static void supervise(pid_t child, time_t least)
{
	const struct timespec second = { .tv_sec = 1 };
	time_t started = seconds_now();

	while (child > 0 || seconds_now() - started < least) {
		int signal = sigtimedwait(&handled, NULL, child > 0 ? NULL : &second);
		pid_t reaped;

		if (signal == SIGNAL_SWITCH)
			switch_root();
		else if (signal > 0 && signal != SIGCHLD)
			power_down(signal);
		while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
			if (reaped == child)
				child = 0;
		if (reaped < 0)
			child = 0;
	}
}

int main(void)
{
	static const unsigned char signals[] = { SIGCHLD,         SIGINT,        SIGNAL_HALT,
		                                 SIGNAL_POWEROFF, SIGNAL_REBOOT, SIGNAL_SWITCH };

	if (getpid() != 1)
		die("must be process 1");
	for (size_t i = 0; i < COUNT(signals); i++)
		sigaddset(&handled, signals[i]);
	sigprocmask(SIG_BLOCK, &handled, NULL);
	/* Ctrl-Alt-Del now sends SIGINT. Only the machine's own init may ask for that. */
	owns_machine = !reboot(RB_DISABLE_CAD);
	prepare_system();
	ask_for_huge_page();
	if (!access(RC, F_OK))
		supervise(start(RC), 0);
	for (;;)
		supervise(start(NULL), 1);
}
