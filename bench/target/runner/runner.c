/*
 * The runner times a plan's subjects in shuffled rounds and prints the samples. It needs only libc,
 * so the same code measures on this machine and, linked statically, on a board.
 */
#include "counter.h"
#include "host.h"
#include "launch.h"

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARMUP_ROUNDS = 30, MOST_COUNTED_ROUNDS = 15, MOST_PADDING = 256 };
static const double WARMUP_SHARE = 0.1, FLUSH_EVERY_US = 200e3;

static struct run_plan plan;
static size_t *order;
static unsigned short random_state[3];
/* A variable whose length changes each round, so that no one stack alignment is measured. */
static char padding[MOST_PADDING + sizeof("PAD=")] = "PAD=";

static void pin(long cpu)
{
	cpu_set_t set;

	if (cpu == AUTOMATIC && sched_getaffinity(0, sizeof(set), &set) == 0)
		for (cpu = CPU_SETSIZE - 1; cpu > 0 && !CPU_ISSET(cpu, &set);)
			cpu--;
	if (cpu < 0) {
		puts("fact pinned=no");
		return;
	}
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set) != 0)
		err(1, "cannot pin to CPU %ld", cpu);
	printf("fact pinned=CPU %ld\n", cpu);
}

static void start_round(void)
{
	char *value = padding + strlen("PAD=");
	size_t length = nrand48(random_state) % MOST_PADDING;

	memset(value, 'x', length);
	value[length] = '\0';
	for (size_t i = 0; i < plan.count; i++) {
		size_t other = erand48(random_state) * (i + 1);

		order[i] = order[other];
		order[other] = i;
	}
}

/* Returns the microseconds that a round takes, or 0 if none was run. */
static double warm_up(void)
{
	long most = plan.warmup == AUTOMATIC ? MOST_WARMUP_ROUNDS : plan.warmup, done = 0;
	double start = host_clock(), spent = 0;

	while (done < most &&
	       (plan.warmup != AUTOMATIC || spent <= plan.seconds * WARMUP_SHARE * 1e6)) {
		start_round();
		for (size_t i = 0; i < plan.count; i++)
			launch(&plan.subjects[order[i]], done == 0);
		spent = host_clock() - start;
		done++;
	}
	printf("fact warm-up rounds=%ld\n", done);
	return done ? spent / done : 0;
}

/* Prints a sample for each subject, and returns the microseconds that took. */
static double run_round(void)
{
	static bool said;
	double start = host_clock();

	start_round();
	for (size_t i = 0; i < plan.count; i++) {
		struct cost cost = launch(&plan.subjects[order[i]], false);

		printf("run %zu %.3f %.0f %.0f %ld %ld %ld %ld\n", order[i], cost.wall, cost.user,
		       cost.system, cost.minor_faults, cost.major_faults, cost.peak_kib,
		       cost.read_kib);
		if (cost.still_cached && !said)
			puts("note The files would not leave the page cache, as on tmpfs, where it "
			     "is their only copy: these runs are not cold.");
		said |= cost.still_cached;
	}
	return host_clock() - start;
}

static long choose_rounds(double round_us)
{
	double rounds = plan.seconds * 1e6 / round_us;

	if (plan.rounds != AUTOMATIC)
		return plan.rounds;
	return rounds < plan.least ? plan.least : rounds > plan.most ? plan.most : (long)rounds;
}

/* Inherited counters slow every fork, so they get rounds of their own. */
static void count_events(long rounds)
{
	size_t count = plan.counter.count, usable = 0;
	int fds[count + 1], cause = 0;
	bool user_only = false, missing[count + 1];

	for (size_t c = 0; c < count; c++) {
		int fd = counter_open(plan.counter.items[c], user_only);

		if (fd < 0 && errno == EACCES && !user_only)
			fd = counter_open(plan.counter.items[c], user_only = true);
		missing[c] = fd < 0;
		if (missing[c]) {
			cause = errno;
		} else {
			counter_close(fd);
			usable++;
		}
	}
	if (cause)
		printf("fact counters=%s skipped: %s\n", usable ? "some" : "all",
		       cause == EACCES || cause == EPERM ? "not permitted (perf_event_paranoid)"
		                                         : "this machine has none");
	if (usable && user_only)
		puts("note The counters see user mode only: kernel.perf_event_paranoid is above "
		     "1.");
	for (long round = 0; usable && round < rounds; round++) {
		for (size_t i = 0; i < plan.count; i++) {
			for (size_t c = 0; c < count; c++)
				fds[c] = missing[c]
				                 ? -1
				                 : counter_open(plan.counter.items[c], user_only);
			launch(&plan.subjects[i], false);
			for (size_t c = 0; c < count; c++) {
				double value = fds[c] < 0 ? -1 : counter_close(fds[c]);

				if (value >= 0)
					printf("count %zu %zu %.0f\n", i, c, value);
			}
		}
	}
}

int main(int argc, char **argv)
{
	static char buffer[1 << 18];

	if (argc < 2 || argv[1][0] == '-')
		errx(2, "usage: runner PLAN [/PATH/OF/EMULATOR [ARG...]] > SAMPLES");
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	plan_read(&plan, argv[1], argv + 2, stdout);
	order = calloc(plan.count, sizeof(*order));
	if (!order)
		err(1, "cannot hold the plan");
	for (size_t i = 0; i < plan.count; i++)
		plan_list_add(&plan.subjects[i].env, padding);
	random_state[0] = 0x330e;
	random_state[1] = plan.seed;
	random_state[2] = plan.seed >> 16;

	printf("fact kernel=%s\nfact processor=%s\n", host_kernel(), host_processor());
	if (plan.subjects[0].steps && plan.subjects[0].steps->path[0] != '/')
		printf("fact file system=%s\n", host_file_system("."));
	if (argc > 2)
		puts("note The commands ran in an emulator, so the times say nothing about a "
		     "board.");
	pin(plan.cpu);
	launch_set_up(plan.timeout);

	double round_us = warm_up(), unflushed_us = FLUSH_EVERY_US;
	long done = 0;
	if (round_us == 0) {
		round_us = run_round();
		done++;
	}
	long rounds = choose_rounds(round_us);
	printf("planned %ld\n", rounds);
	for (; done < rounds; done++) {
		if (unflushed_us >= FLUSH_EVERY_US) {
			fflush(stdout);
			unflushed_us = 0;
		}
		unflushed_us += run_round();
	}
	count_events(rounds / 10 < MOST_COUNTED_ROUNDS ? rounds / 10 + 1 : MOST_COUNTED_ROUNDS);
	puts("end");
	if (fflush(stdout) != 0 || ferror(stdout))
		err(1, "cannot write the samples");
	return 0;
}
