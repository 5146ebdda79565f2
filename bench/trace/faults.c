#include "trace/faults.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* As much as the kernel lets any user lock. The ring is never emptied, so it does not wrap. */
enum { RING_BYTES = 512 << 10 };

struct sample {
	struct perf_event_header header;
	uint64_t address, depth, chain[];
};

static size_t mapped_bytes()
{
	return sysconf(_SC_PAGESIZE) + RING_BYTES;
}

static void release(void *ring)
{
	munmap(ring, mapped_bytes());
}

static int open_event(pid_t pid, bool user_only)
{
	struct perf_event_attr attributes = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attributes),
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN,
		.sample_max_stack = 1,
		.disabled = 1,
		.enable_on_exec = 1,
		.exclude_kernel = user_only,
		.exclude_hv = 1,
		.exclude_callchain_kernel = 1,
	};

	return syscall(SYS_perf_event_open, &attributes, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

bool faults_watch(const struct tracee *tracee, struct faults *faults)
{
	int fd = open_event(tracee->pid, false);

	*faults = (struct faults){ .user_only = fd < 0 };
	if (fd < 0 && (fd = open_event(tracee->pid, true)) < 0)
		return false;
	void *ring = mmap(nullptr, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	int cause = errno;
	close(fd);
	errno = cause;
	if (ring == MAP_FAILED)
		return false;
	faults->ring = ring;
	region_defer(tracee->region, release, ring);
	return true;
}

void faults_collect(const struct tracee *tracee, struct faults *faults, bool in_execve)
{
	const struct perf_event_mmap_page *ring = faults->ring;
	size_t head = ring ? __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE) : 0;

	faults->overflowed = head + 256 > RING_BYTES;
	while (faults->taken < head) {
		const struct sample *sample =
			(const void *)((const char *)ring + ring->data_offset + faults->taken);

		faults->taken += sample->header.size;
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		/* The chain is a marker and then the instruction. */
		uint64_t code = sample->depth > 1 && !in_execve ? sample->chain[1] : 0;
		VEC_PUSH(tracee->region, &faults->list, (struct fault){ sample->address, code });
	}
}
