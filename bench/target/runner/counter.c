#include "counter.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first version of perf_event_attr, spelt out because musl-gcc has no kernel headers. */
struct attributes {
	uint32_t type, size;
	uint64_t config, period, sample_type, read_format;
	uint64_t disabled : 1, inherit : 1, : 3, exclude_kernel : 1, exclude_hypervisor : 1, : 5,
		enable_on_exec : 1;
	uint64_t unused[2];
};
enum { HARDWARE, SOFTWARE };
enum { READ_TIME_ENABLED_AND_RUNNING = 3, CLOSE_ON_EXEC = 8 };

static const struct {
	const char *name;
	uint32_t type, config;
} events[] = {
	{ "cycles", HARDWARE, 0 },           { "instructions", HARDWARE, 1 },
	{ "cache-references", HARDWARE, 2 }, { "cache-misses", HARDWARE, 3 },
	{ "branches", HARDWARE, 4 },         { "branch-misses", HARDWARE, 5 },
	{ "task-clock", SOFTWARE, 1 },       { "page-faults", SOFTWARE, 2 },
	{ "context-switches", SOFTWARE, 3 }, { "cpu-migrations", SOFTWARE, 4 },
};

const char *counter_name(unsigned index)
{
	return index < sizeof(events) / sizeof(*events) ? events[index].name : NULL;
}

int counter_open(const char *name, bool user_only)
{
	for (unsigned i = 0; counter_name(i); i++) {
		struct attributes attributes = {
			.type = events[i].type,
			.size = sizeof(attributes),
			.config = events[i].config,
			.read_format = READ_TIME_ENABLED_AND_RUNNING,
			.disabled = 1,
			.inherit = 1,
			.exclude_kernel = user_only,
			.exclude_hypervisor = 1,
			.enable_on_exec = 1,
		};

		if (strcmp(name, events[i].name) == 0)
			return syscall(SYS_perf_event_open, &attributes, 0, -1, -1, CLOSE_ON_EXEC);
	}
	errno = EINVAL;
	return -1;
}

double counter_close(int fd)
{
	struct {
		uint64_t value, enabled, running;
	} count;
	bool whole = read(fd, &count, sizeof(count)) == sizeof(count);

	close(fd);
	return whole && count.running ? (double)count.value * count.enabled / count.running : -1;
}
