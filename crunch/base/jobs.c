#include "base/jobs.h"

#include "base/jobserver.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

struct child {
	pid_t pid;
	const struct task *task;
};

struct jobs {
	struct region *region;
	struct diag *diag;
	const struct jobserver *server;
	VEC(const struct task *) tasks;
	size_t started, finished;
	VEC(struct child) children;
	VEC(char) tokens; /* one for each child but the first */
	bool failed;
};

struct jobs *jobs_new(struct region *region, struct diag *diag, unsigned limit)
{
	struct jobs *jobs = REGION_NEW(region, struct jobs);

	jobs->region = region;
	jobs->diag = diag;
	jobs->server = jobserver_open(region, limit);
	return jobs;
}

void jobs_add(struct jobs *jobs, const struct task *task)
{
	VEC_PUSH(jobs->region, &jobs->tasks, region_copy(jobs->region, task, sizeof(*task)));
}

const char *jobs_makeflags(const struct jobs *jobs)
{
	const struct jobserver *server = jobs->server;

	if (server->reader < 0)
		return "MAKEFLAGS=";
	return region_printf(jobs->region, "MAKEFLAGS= -j%u --jobserver-auth=%d,%d", server->limit,
	                     server->reader, server->writer);
}

unsigned jobs_limit(const struct jobs *jobs)
{
	return jobs->server->limit;
}

static void finish(struct jobs *jobs, const struct task *task, int status)
{
	bool ok = status == 0 || task->may_fail ||
	          process_report(jobs->region, jobs->diag, task->place, task->what, &task->process,
	                         status);

	if (!ok || (task->done && !task->done(jobs, task, status)))
		jobs->failed = true;
	jobs->finished++;
}

static bool wants_slot(const struct jobs *jobs)
{
	return !jobs->failed && jobs->started < jobs->tasks.count &&
	       jobs->children.count < jobs->server->limit;
}

static bool find_slot(struct jobs *jobs)
{
	char token;

	if (jobs->children.count <= jobs->tokens.count)
		return true;
	if (!jobserver_take(jobs->server, &token))
		return false;
	VEC_PUSH(jobs->region, &jobs->tokens, token);
	return true;
}

static void start_tasks(struct jobs *jobs)
{
	while (wants_slot(jobs) && find_slot(jobs)) {
		const struct task *task = jobs->tasks.items[jobs->started++];
		pid_t pid = process_start(jobs->region, &task->process);

		if (pid < 0)
			finish(jobs, task, -1);
		else
			VEC_PUSH(jobs->region, &jobs->children, (struct child){ pid, task });
	}
	while (jobs->tokens.count && jobs->tokens.count >= jobs->children.count)
		jobserver_give(jobs->server, jobs->tokens.items[--jobs->tokens.count]);
}

static struct child *find_ended(const struct jobs *jobs)
{
	VEC_EACH (child, &jobs->children) {
		siginfo_t info = {};

		if (waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid)
			return child;
	}
	return nullptr;
}

/* Returns a child that has ended, or null after sleeping until one ends or a slot comes free. */
static struct child *await_event(const struct jobs *jobs)
{
	struct pollfd slot = { .fd = wants_slot(jobs) ? jobs->server->poller : -1,
		               .events = POLLIN };
	sigset_t blocked, before;

	/* Held back between the look and the sleep, so that no child's end is missed. */
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGCHLD);
	sigprocmask(SIG_BLOCK, &blocked, &before);
	struct child *ended = find_ended(jobs);
	if (!ended) {
		sigset_t asleep = before;

		sigdelset(&asleep, SIGCHLD);
		ppoll(&slot, 1, nullptr, &asleep);
	}
	sigprocmask(SIG_SETMASK, &before, nullptr);
	return ended;
}

static void wake(int)
{
}

bool jobs_run(struct jobs *jobs)
{
	struct sigaction waking = { .sa_handler = wake, .sa_flags = SA_RESTART }, before;

	sigaction(SIGCHLD, &waking, &before);
	for (start_tasks(jobs); jobs->children.count; start_tasks(jobs)) {
		diag_progress(jobs->diag, jobs->finished, jobs->tasks.count,
		              jobs->children.items[0].task->what);
		struct child *ended = await_event(jobs);
		if (!ended)
			continue;
		struct child child = *ended;
		*ended = jobs->children.items[--jobs->children.count];
		finish(jobs, child.task,
		       process_finish(jobs->region, &child.task->process, child.pid));
	}
	sigaction(SIGCHLD, &before, nullptr);
	diag_progress_end(jobs->diag);

	bool ok = !jobs->failed;
	jobs->tasks.count = jobs->started = jobs->finished = 0;
	jobs->failed = false;
	return ok;
}
