#include "base/file.h"
#include "base/jobs.h"
#include "support/fixture.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each task waits until the number wanted have started, so too few slots would time it out. */
static const char script[] =
	"echo + >>trace; for i in $(seq 3000); do [ $(grep -c + trace) -ge $0 ] && break; "
	"sleep 0.01; done; sleep 0.02; echo - >>trace";

static void add_shell(struct fixture *fixture, struct jobs *jobs, const char *text,
                      const char *word)
{
	struct task task = { .process.log = "log", .place = { "x", 3 }, .what = "testing" };

	WORDS_ADD(fixture->region, &task.process.argv, "sh", "-c", text, word);
	words_add(fixture->region, &task.process.environment, jobs_makeflags(jobs));
	jobs_add(jobs, &task);
}

static void assert_peak(struct fixture *fixture, int wanted)
{
	int running = 0, peak = 0;

	for (const char *at = file_read(fixture->region, "trace", 4096, nullptr); at && *at; at++) {
		running += (*at == '+') - (*at == '-');
		peak = running > peak ? running : peak;
	}
	assert_int_equal(peak, wanted);
	assert_int_equal(unlink("trace"), 0);
}

static void assert_slots(struct fixture *fixture, const char *makeflags, unsigned limit, int wanted)
{
	setenv("MAKEFLAGS", makeflags, true);
	struct jobs *jobs = jobs_new(fixture->region, fixture->diag, limit);
	unsetenv("MAKEFLAGS");
	for (int i = 0; i < wanted + 2; i++)
		add_shell(fixture, jobs, script, region_printf(fixture->region, "%d", wanted));
	assert_true(jobs_run(jobs));
	assert_peak(fixture, wanted);
}

static void limit_is_kept(void **state)
{
	assert_slots(*state, "", 1, 1);
	assert_slots(*state, "", 3, 3);
	assert_slots(*state, "-j3 --jobserver-auth=900,901", 0, 3);
}

static void outer_tokens_are_used_and_returned(void **state)
{
	struct fixture *fixture = *state;
	struct region *region = fixture->region;
	char tokens[8] = "";

	assert_int_equal(mkfifo("fifo", 0666), 0);
	int reader = open("fifo", O_RDONLY | O_NONBLOCK), writer = open("fifo", O_WRONLY);
	assert_int_equal(write(writer, "xx", 2), 2);
	assert_slots(fixture, "s -j9 --jobserver-auth=fifo:fifo", 0, 3);
	assert_slots(fixture, region_printf(region, "-j9 --jobserver-auth=%d,%d", reader, writer),
	             0, 3);
	assert_slots(fixture, region_printf(region, " -j 9 -J %d,%d", reader, writer), 2, 2);
	assert_int_equal(read(reader, tokens, sizeof(tokens)), 2);
	assert_string_equal(tokens, "xx");
	close(reader);
	close(writer);
}

static void inner_make_shares_the_slots(void **state)
{
	struct fixture *fixture = *state;
	struct jobs *jobs = jobs_new(fixture->region, fixture->diag, 3);

	fixture_write(fixture, "script", script);
	fixture_write(fixture, "Makefile", "all: a b c d e\na b c d e:\n\tsh -c '. ./script' 3\n");
	add_shell(fixture, jobs, "make", "sh");
	assert_true(jobs_run(jobs));
	assert_peak(fixture, 3);
}

static void failure_is_reported_and_stops_the_rest(void **state)
{
	struct fixture *fixture = *state;
	struct jobs *jobs = jobs_new(fixture->region, fixture->diag, 1);

	add_shell(fixture, jobs, "echo cause; exit 4", "sh");
	add_shell(fixture, jobs, ">later", "sh");
	assert_false(jobs_run(jobs));
	fixture_assert_reported(fixture, "x:3: testing failed with status 4");
	fixture_assert_reported(fixture, "  cause\n");
	assert_false(file_is_regular("later"));
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(limit_is_kept),
		FIXTURE_TEST(outer_tokens_are_used_and_returned),
		FIXTURE_TEST(inner_make_shares_the_slots),
		FIXTURE_TEST(failure_is_reported_and_stops_the_rest),
	};

	unsetenv("MAKEFLAGS");
	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
