#include "base/file.h"
#include "link/heat/heat.h"
#include "support/programs.h"

#include <string.h>

static struct profile *parse(struct fixture *f, const char *text)
{
	return profile_parse(f->region, f->diag, "p", text, strlen(text));
}

static void untidy_files_read_as_clean_ones(void **state)
{
	struct fixture *f = *state;
	struct profile *profile =
		parse(f, "\xef\xbb\xbf"
	                 "crunchgen profile 1\r\n\r\n# note\r\nprogram\ta\\040b  3\r\n 2 main");

	assert_string_equal(profile->programs.items[0].name, "a b");
	assert_true(profile_write(f->region, f->diag, profile, "out"));
	assert_string_equal(file_read(f->region, "out", 100, nullptr),
	                    "crunchgen profile 1\n\nprogram a\\040b 3\n2 main\n");
}

static void errors_name_the_line(void **state)
{
	struct fixture *f = *state;

	assert_null(parse(f, ""));
	assert_null(parse(f, "crunchgen profile 2\n"));
	assert_null(parse(f, "crunchgen profile 1\nprogram a 2\n3 main\n"));
	assert_string_equal(fixture_messages(f),
	                    "p: this is not a profile: it must start 'crunchgen profile 1'\n"
	                    "p:1: this crunchgen cannot read profiles of version 2\n"
	                    "p:3: expected 'RUNS NAME', with 1 to 2 runs\n");
}

static void a_profile_overrules_the_guess(void **state)
{
	struct fixture *f = *state;

	programs_compile(
		f, "a",
		"int usual() { return rand(); }"
		"__attribute__((section(\".text.unlikely.rare\"))) int rare() { return -rand(); }"
		"int main(int c) { return c ? usual() : rare(); }");
	const struct graph *graph = PROGRAMS_PLAN(f, "a.o")->sharing->graph;
	uint32_t usual = programs_node(graph, 0, "usual"), rare = programs_node(graph, 0, "rare");
	float *heat = heat_estimate(f->region, graph);
	assert_true(heat[usual] > 4 * heat[rare]);
	heat_apply(f->region, graph,
	           parse(f, "crunchgen profile 1\nprogram a 1\n1 rare\n1 gone\nprogram gone 1\n"),
	           heat);
	assert_true(heat[rare] > 4 * heat[usual]);
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(untidy_files_read_as_clean_ones),
		FIXTURE_TEST(errors_name_the_line),
		FIXTURE_TEST(a_profile_overrules_the_guess),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
