#include "base/jobserver.h"

#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As many tokens as the smallest pipe holds. */
enum { MAX_SLOTS = 4096 };

struct outer_make {
	unsigned limit;
	const char *address; /* "READER,WRITER" or "fifo:PATH" */
};

/* GNU make writes "-j4 --jobserver-auth=3,4", and BSD make "-j 4 -J 15,16". */
static struct outer_make read_makeflags(struct region *region)
{
	const char *flags = getenv("MAKEFLAGS");
	struct words words = words_split(region, flags ? flags : "");
	struct outer_make outer = {};

	for (size_t i = 0; i < words.count; i++) {
		const char **word = &words.items[i];
		const char *next = i + 1 < words.count ? word[1] : "", *value;

		if (strcmp(*word, "--") == 0)
			break;
		if (text_after(*word, "--jobserver-auth=") || text_after(*word, "--jobserver-fds="))
			outer.address = strchr(*word, '=') + 1;
		else if (strcmp(*word, "-J") == 0)
			outer.address = next;
		else if ((value = text_after(*word, "-j")))
			outer.limit = strtoul(*value ? value : next, nullptr, 10);
	}
	return outer;
}

static bool is_pipe(int reader, int writer)
{
	struct stat in, out;

	return fstat(reader, &in) == 0 && fstat(writer, &out) == 0 && S_ISFIFO(in.st_mode) &&
	       in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

/* Make names its pipe even to commands that it has closed it for, so the numbers are checked. */
static bool join(struct jobserver *server, const char *address)
{
	const char *fifo = text_after(address, "fifo:");
	char *comma;
	int reader = fifo ? open(fifo, O_RDWR | O_CLOEXEC) : (int)strtol(address, &comma, 10);
	int writer = fifo ? reader : *comma == ',' ? (int)strtol(comma + 1, nullptr, 10) : -1;
	bool usable = is_pipe(reader, writer) && (fcntl(reader, F_GETFL) & O_ACCMODE) != O_WRONLY &&
	              (fcntl(writer, F_GETFL) & O_ACCMODE) != O_RDONLY &&
	              (fifo || !(fcntl(reader, F_GETFD) & FD_CLOEXEC));

	if (usable) {
		server->reader = dup(reader);
		server->writer = dup(writer);
	}
	if (fifo && reader >= 0)
		close(reader);
	return usable;
}

static void serve(struct jobserver *server)
{
	int ends[2];

	if (server->limit == 1 || pipe(ends) != 0)
		return;
	server->reader = ends[0];
	server->writer = ends[1];
	for (unsigned slot = 1; slot < server->limit; slot++)
		jobserver_give(server, '+');
}

static void close_server(void *resource)
{
	const struct jobserver *server = resource;
	const int fds[] = { server->reader, server->writer, server->poller };

	for (size_t i = 0; i < COUNT_OF(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
}

static unsigned count_processors()
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

struct jobserver *jobserver_open(struct region *region, unsigned limit)
{
	struct jobserver *server = REGION_NEW(region, struct jobserver);
	struct outer_make outer = read_makeflags(region);

	if (!limit)
		limit = outer.limit ? outer.limit : count_processors();
	*server = (struct jobserver){ limit < MAX_SLOTS ? limit : MAX_SLOTS, -1, -1, -1 };
	if (limit == 1 || !outer.address || !join(server, outer.address))
		serve(server);
	if (server->reader >= 0) {
		/* Opened afresh, because O_NONBLOCK on a shared descriptor breaks older makes. */
		server->poller = open(region_printf(region, "/proc/self/fd/%d", server->reader),
		                      O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		if (server->poller < 0)
			server->poller = fcntl(server->reader, F_DUPFD_CLOEXEC, 0);
	}
	region_defer(region, close_server, server);
	return server;
}

bool jobserver_take(const struct jobserver *server, char *token)
{
	struct pollfd ready = { .fd = server->poller, .events = POLLIN };

	return poll(&ready, 1, 0) == 1 && read(server->poller, token, 1) == 1;
}

void jobserver_give(const struct jobserver *server, char token)
{
	if (TEMP_FAILURE_RETRY(write(server->writer, &token, 1)) != 1)
		perror("cannot return a job slot to make");
}
