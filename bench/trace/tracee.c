#include "trace/tracee.h"

#include "base/file.h"
#include "base/process.h"
#include "target/runner/host.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_STACK = 64 << 10, IDLE_CALLS = 8, CALL_STOP = SIGTRAP | 0x80 };

const char *tracee_obstacle()
{
	pid_t pid = fork();

	if (pid == 0)
		_exit(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0 ? 0 : errno);
	int cause = pid < 0 ? errno : process_wait(pid);
	return cause ? strerror(cause) : nullptr;
}

/*
 * The child shares our memory, as after vfork, so that execve has no copy of it to tear down. It
 * therefore makes only raw system calls. The idle ones let the tracer time a stop.
 */
[[gnu::no_sanitize("address", "undefined")]] static int become(void *argument)
{
	const struct subject *subject = argument;
	const struct step *step = subject->steps.items;
	long null = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		syscall(SYS_dup3, null, fd, 0);
	if (syscall(SYS_chdir, subject->folder) != 0 ||
	    syscall(SYS_ptrace, PTRACE_TRACEME, 0, 0, 0) != 0)
		return 127;
	syscall(SYS_kill, syscall(SYS_getpid), SIGSTOP);
	for (int i = 0; i < IDLE_CALLS; i++)
		syscall(SYS_getppid);
	syscall(SYS_execve, step->path, step->argv.items, subject->environment.items);
	return 127;
}

static void end(void *resource)
{
	struct tracee *tracee = resource;

	if (!tracee->pid)
		return;
	kill(tracee->pid, SIGKILL);
	do
		ptrace(PTRACE_CONT, tracee->pid, 0, 0);
	while (waitpid(tracee->pid, &tracee->status, 0) > 0 && WIFSTOPPED(tracee->status));
	tracee->pid = 0;
	alarm(0);
}

static enum event fail(struct tracee *tracee, const char *why)
{
	diag_error(tracee->diag, NOWHERE, "tracing '%s' failed: %s",
	           subject_label(tracee->region, tracee->subject), why);
	end(tracee);
	return AT_FAILURE;
}

enum event tracee_next(struct tracee *tracee)
{
	for (long signal_number = 0; tracee->pid; signal_number = WSTOPSIG(tracee->status)) {
		double start = host_clock();

		ptrace(PTRACE_SYSCALL, tracee->pid, 0, signal_number);
		if (waitpid(tracee->pid, &tracee->status, 0) < 0)
			return fail(tracee,
			            errno == EINTR ? "it ran past the timeout" : strerror(errno));
		tracee->ran_us = host_clock() - start;
		if (!WIFSTOPPED(tracee->status)) {
			tracee->pid = 0;
			alarm(0);
		} else if (tracee->status >> 16) {
			return tracee->status >> 16 == PTRACE_EVENT_EXEC ? AT_EXEC : AT_EXIT;
		} else if (WSTOPSIG(tracee->status) == SIGTRAP && tracee->expects_trap) {
			return AT_TRAP;
		} else if (WSTOPSIG(tracee->status) == CALL_STOP) {
			if (ptrace(PTRACE_GET_SYSCALL_INFO, tracee->pid, sizeof(tracee->call),
			           &tracee->call) < 0)
				return fail(tracee, "this needs Linux 5.3 or later");
			return tracee->call.op == PTRACE_SYSCALL_INFO_ENTRY ? AT_CALL : AT_RETURN;
		}
	}
	return AT_END;
}

static void interrupt_wait(int)
{
}

struct tracee *tracee_start(struct region *region, struct diag *diag, const struct subject *subject,
                            double timeout)
{
	struct tracee *tracee = REGION_NEW(region, struct tracee);
	char *stack = region_alloc(region, CHILD_STACK, 1);
	long options =
		PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL;
	pid_t pid = clone(become, stack + CHILD_STACK, CLONE_VM | SIGCHLD, (void *)subject);
	struct samples idle = {};

	*tracee = (struct tracee){ .region = region, .diag = diag, .subject = subject };
	if (pid < 0 || waitpid(pid, &tracee->status, 0) < 0 || !WIFSTOPPED(tracee->status)) {
		fail(tracee, pid < 0 ? strerror(errno) : "it would not start");
		return nullptr;
	}
	tracee->pid = pid;
	region_defer(region, end, tracee);
	ptrace(PTRACE_SETOPTIONS, pid, 0, options);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = interrupt_wait }, nullptr);
	alarm(ceil(timeout));
	for (enum event event; (event = tracee_next(tracee)) != AT_FAILURE;) {
		if (tracee_is_leaving(tracee, event)) {
			tracee->stop_us = stats_median(&idle);
			return tracee;
		}
		VEC_PUSH(region, &idle, tracee->ran_us);
	}
	return nullptr;
}

bool tracee_exec(struct tracee *tracee)
{
	enum event event = tracee_next(tracee);
	double loading_us = tracee->ran_us;

	if (event == AT_RETURN)
		return fail(tracee, strerror(-tracee->call.exit.rval));
	if (event == AT_EXEC)
		event = tracee_next(tracee);
	if (event != AT_RETURN)
		return event != AT_FAILURE && fail(tracee, "it ended inside execve");
	tracee->ran_us += loading_us;
	return true;
}

bool tracee_is_leaving(const struct tracee *tracee, enum event event)
{
	return event == AT_EXIT || event == AT_END ||
	       (event == AT_CALL && tracee->call.entry.nr == SYS_execve);
}

bool tracee_run_until_leaving(struct tracee *tracee)
{
	for (enum event event; (event = tracee_next(tracee)) != AT_FAILURE;)
		if (tracee_is_leaving(tracee, event))
			return true;
	return false;
}

bool tracee_finish(struct tracee *tracee)
{
	int expected = tracee->subject->status;

	for (enum event event; (event = tracee_next(tracee)) != AT_END;)
		if (event == AT_FAILURE)
			return false;
	if (WIFSIGNALED(tracee->status))
		return fail(tracee, strsignal(WTERMSIG(tracee->status)));
	return expected == ANY_STATUS || WEXITSTATUS(tracee->status) == expected ||
	       fail(tracee, region_printf(tracee->region, "it exited with status %d, not %d",
	                                  WEXITSTATUS(tracee->status), expected));
}

char *tracee_proc_file(const struct tracee *tracee, const char *name, size_t *size)
{
	char *text = file_read(tracee->region,
	                       region_printf(tracee->region, "/proc/%d/%s", tracee->pid, name),
	                       SIZE_MAX, size);

	return text ? text : region_strdup(tracee->region, "");
}
