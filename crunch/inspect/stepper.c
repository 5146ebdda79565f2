#include "inspect/stepper.h"

#include "base/file.h"
#include "base/map.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_RUN = 127, MAX_COMMAND_LINE = 16 << 20, MAX_PENDING = 32 };

struct tracer {
	struct region *region;
	const char *executable;
	const struct stepper_hooks *hooks;
	struct map runs;    /* by process id: the run being stepped, or null */
	VEC(pid_t) stepped; /* every process that has had a run */
	size_t open_runs;
	bool ending; /* the command has exited, and only what it left behind still runs */
};

static void start_child(struct region *region, const struct process *command)
{
	int quiet = command->log ? open(command->log, O_RDWR) : -1;

	for (int fd = STDIN_FILENO; quiet >= 0 && fd <= STDOUT_FILENO; fd++)
		dup2(quiet, fd);
	VEC_EACH (setting, &command->environment)
		putenv(region_strdup(region, *setting));
	raise(SIGSTOP);
	if (!command->folder || chdir(command->folder) == 0)
		execvp(command->argv.items[0], (char **)command->argv.items);
	perror(command->argv.items[0]);
	_exit(STATUS_NOT_RUN);
}

static void *begin_run(struct tracer *tracer, pid_t pid)
{
	struct region *region = tracer->region;
	struct words argv = {};
	size_t size = 0;

	if (tracer->ending ||
	    !path_same(region_printf(region, "/proc/%d/exe", pid), tracer->executable))
		return nullptr;
	const char *text = file_read(region, region_printf(region, "/proc/%d/cmdline", pid),
	                             MAX_COMMAND_LINE, &size);
	for (const char *word = text; word && word < text + size; word += strlen(word) + 1)
		words_add(region, &argv, word);
	void *run = tracer->hooks->begin(tracer->hooks->context, &argv);
	if (run) {
		VEC_PUSH(region, &tracer->stepped, pid);
		tracer->open_runs++;
	}
	return run;
}

static void end_run(struct tracer *tracer, void **run)
{
	if (!*run)
		return;
	tracer->hooks->end(*run);
	tracer->open_runs--;
	*run = nullptr;
}

/*
 * A step's trap comes from the kernel; on AArch64, that of a system call looks like a kill() by
 * process 0. One from a real kill() is the program's own business.
 */
static bool is_step(pid_t pid, int signal)
{
	siginfo_t info;

	return signal == SIGTRAP && ptrace(PTRACE_GETSIGINFO, pid, nullptr, &info) == 0 &&
	       (info.si_code > 0 || (info.si_code == SI_USER && !info.si_pid));
}

static bool is_trap_pending(pid_t pid)
{
	struct __ptrace_peeksiginfo_args range = { .nr = MAX_PENDING };
	siginfo_t pending[MAX_PENDING];

	for (long left = ptrace(PTRACE_PEEKSIGINFO, pid, &range, pending); left > 0; left--)
		if (pending[left - 1].si_signo == SIGTRAP)
			return true;
	return false;
}

static void resume(struct tracer *tracer, pid_t pid, int status, void **run)
{
	int event = status >> 16;
	long signal = event ? 0 : WSTOPSIG(status);
	struct __ptrace_syscall_info info;

	if (event == PTRACE_EVENT_EXEC) {
		end_run(tracer, run);
		*run = begin_run(tracer, pid);
	}
	if (*run && is_step(pid, signal)) {
		signal = 0;
		if (ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof(info), &info) < 0 ||
		    !tracer->hooks->step(*run, info.instruction_pointer))
			end_run(tracer, run);
	}
	if (tracer->ending && *run && !is_trap_pending(pid))
		end_run(tracer, run);
	ptrace(*run ? PTRACE_SINGLESTEP : PTRACE_CONT, pid, nullptr, signal);
}

/* A step's trap would kill a process that we had left, so each is stopped and let off first. */
static void start_ending(struct tracer *tracer)
{
	tracer->ending = true;
	VEC_EACH (pid, &tracer->stepped)
		if (map_find(&tracer->runs, pid, sizeof(*pid)))
			ptrace(PTRACE_INTERRUPT, *pid, nullptr, nullptr);
}

/* Returns the child's wait status. */
static int follow(struct tracer *tracer, pid_t child)
{
	int status, child_status = 0;

	while (!tracer->ending || tracer->open_runs) {
		pid_t pid = waitpid(-1, &status, __WALL);

		if (pid < 0 && errno == EINTR)
			continue;
		if (pid < 0)
			break;
		void **run = map_slot(tracer->region, &tracer->runs, &pid, sizeof(pid));
		if (WIFSTOPPED(status)) {
			resume(tracer, pid, status, run);
			continue;
		}
		end_run(tracer, run);
		if (pid == child) {
			child_status = status;
			start_ending(tracer);
		}
	}
	return child_status;
}

int stepper_run(struct region *region, struct diag *diag, const struct process *command,
                const char *executable, const struct stepper_hooks *hooks)
{
	long options = PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
	struct tracer tracer = { .region = region, .executable = executable, .hooks = hooks };
	int status;

	fflush(nullptr);
	pid_t child = fork();
	if (child == 0)
		start_child(region, command);
	if (child < 0 || waitpid(child, &status, WUNTRACED) < 0 ||
	    ptrace(PTRACE_SEIZE, child, nullptr, options) < 0) {
		diag_error(diag, NOWHERE, "cannot trace %s: %m", command->argv.items[0]);
		diag_note(diag, "recording needs ptrace; see kernel.yama.ptrace_scope and the "
		                "container's policy");
		if (child > 0 && kill(child, SIGKILL) == 0)
			process_wait(child);
		return -1;
	}
	kill(child, SIGCONT);
	status = follow(&tracer, child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
