#include "base/file.h"
#include "build/package/record.h"
#include "support/fixture.h"

#include <string.h>

#define HEAD "crunchgen-links 1\n"

static bool parse(struct fixture *fixture, const char *text, struct record *record)
{
	return record_parse(fixture->region, fixture->diag, "/top/r", text, strlen(text), record);
}

static void untidy_text_reads_as_clean(void **state)
{
	struct fixture *fixture = *state;
	struct record record = {};

	assert_true(parse(fixture,
	                  "\xef\xbb\xbf"
	                  "crunchgen-links\t1\r\n\r\n# note\r\n link  p \r\nfolder src\r\n"
	                  "\tdriver cc\r\narg a b.o",
	                  &record));
	assert_int_equal(record.links.count, 1);
	VEC_EACH (link, &record.links) {
		assert_string_equal(link->output, "/top/src/p");
		assert_string_equal(link->folder, "/top/src");
		assert_string_equal(words_quote(fixture->region, &link->args), "'a b.o'");
	}
}

static void any_word_survives_writing(void **state)
{
	struct fixture *fixture = *state;
	struct record written = {}, read = {};
	struct link_line link = { .output = "/p", .folder = "/" };

	words_add(fixture->region, &link.driver, "cc");
	WORDS_ADD(fixture->region, &link.args, "", "\\x41", "\nlink evil");
	for (int byte = 1; byte < 256; byte++)
		words_add(fixture->region, &link.args,
		          region_printf(fixture->region, "%c%c%c", byte, byte, byte));
	VEC_PUSH(fixture->region, &written.links, link);
	assert_true(record_write(fixture->region, fixture->diag, "r", &written));
	assert_true(record_read(fixture->region, fixture->diag, NOWHERE, "r", &read));
	assert_int_equal(read.links.count, 1);
	VEC_EACH (again, &read.links)
		assert_string_equal(words_quote(fixture->region, &again->args),
		                    words_quote(fixture->region, &link.args));
}

static void the_last_link_wins(void **state)
{
	struct fixture *fixture = *state;
	struct record record = {};

	assert_true(parse(fixture,
	                  HEAD "link p\nfolder /\ndriver cc\narg old.o\n" HEAD
	                       "link /p\nfolder /x\ndriver cc\narg new.o\n",
	                  &record));
	record_tidy(fixture->region, &record);
	assert_int_equal(record.links.count, 1);
	VEC_EACH (link, &record.links)
		assert_true(words_contain(&link->args, "new.o"));
}

static void faults_name_their_line(void **state)
{
	static const char *const cases[][2] = {
		{ "", "/top/r: not a link record" },
		{ "progs a\n", "/top/r:1: not a link record" },
		{ "crunchgen-links 2\n", "/top/r:1: this link record has version '2'" },
		{ HEAD "arg x\n", "/top/r:2: 'arg' before any 'link' line" },
		{ HEAD "\nlink p\nfolder /\narg x\n", "/top/r:3: the link of 'p' has no 'driver'" },
		{ HEAD "link p\narg \\", "/top/r:3: bad escape" },
		{ HEAD "link \\x00\n", "/top/r:2: bad escape" },
		{ HEAD "link\n", "/top/r:2: 'link' needs a value" },
		{ HEAD "lnik p\n", "/top/r:2: unknown keyword 'lnik'" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_false(parse(*state, cases[i][0], &(struct record){}));
		fixture_assert_reported(*state, cases[i][1]);
	}
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(untidy_text_reads_as_clean),
		FIXTURE_TEST(any_word_survives_writing),
		FIXTURE_TEST(the_last_link_wins),
		FIXTURE_TEST(faults_name_their_line),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
