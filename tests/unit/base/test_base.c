#include "base/file.h"
#include "base/process.h"
#include "base/stamp.h"
#include "support/fixture.h"

#include <errno.h>

static void quoting_survives_splitting_and_a_shell(void **state)
{
	struct fixture *f = *state;
	struct words words = {};

	WORDS_ADD(f->region, &words, "printf", "<%s>", "a b", "", "it's", "$HOME;\\\"");
	const char *line = words_quote(f->region, &words);
	const char *through_shell =
		region_printf(f->region, "sh -c %s", text_quote(f->region, line));
	assert_string_equal(fixture_run(f, line), "<a b><><it's><$HOME;\\\">");
	assert_string_equal(fixture_run(f, through_shell), "<a b><><it's><$HOME;\\\">");
}

static void map_numbers_keys_in_order(void **state)
{
	struct fixture *f = *state;
	struct map map = {};

	for (int pass = 0; pass < 2; pass++)
		for (int key = 0; key < 1000; key++)
			assert_int_equal(map_number(f->region, &map, &key, sizeof(key)), key);
}

static void reading_stops_at_the_limit(void **state)
{
	struct fixture *f = *state;

	fixture_write(f, "five", "12345");
	assert_string_equal(file_read(f->region, "five", 5, nullptr), "12345");
	assert_null(file_read(f->region, "five", 4, nullptr));
	assert_null(file_read(f->region, "/dev/zero", 4096, nullptr));
	assert_int_equal(errno, EFBIG);
}

static void stamp_sees_keys_edits_and_new_files(void **state)
{
	struct fixture *f = *state;
	struct words key = words_split(f->region, "a b"), other = words_split(f->region, "ab");
	const char *changes[] = { "present", "absent" };

	fixture_write(f, "present", "1");
	for (size_t i = 0; i < COUNT_OF(changes); i++) {
		struct stamp stamp = {};

		stamp_add(f->region, &stamp, "present");
		stamp_add(f->region, &stamp, "absent");
		assert_true(stamp_write(f->region, f->diag, &stamp, "stamp", &key));
		assert_true(stamp_is_fresh(f->region, "stamp", &key));
		assert_false(stamp_is_fresh(f->region, "stamp", &other));
		fixture_write(f, changes[i], "2");
		assert_false(stamp_is_fresh(f->region, "stamp", &key));
	}
}

static void failed_process_shows_its_log(void **state)
{
	struct fixture *f = *state;
	struct process process = { .argv = words_split(f->region, "sh -c 'echo $WORD; exit 3'"),
		                   .environment = words_split(f->region, "WORD=oops"),
		                   .log = "log" };

	assert_false(
		process_run(f->region, f->diag, (struct place){ "x.conf", 7 }, "it", &process));
	fixture_assert_reported(f, "x.conf:7: it failed with status 3");
	fixture_assert_reported(f, "  oops\n  whole log: log\n");
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(quoting_survives_splitting_and_a_shell),
		FIXTURE_TEST(map_numbers_keys_in_order),
		FIXTURE_TEST(reading_stops_at_the_limit),
		FIXTURE_TEST(stamp_sees_keys_edits_and_new_files),
		FIXTURE_TEST(failed_process_shows_its_log),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
