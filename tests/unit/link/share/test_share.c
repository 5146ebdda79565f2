#include "support/programs.h"

static bool is_shared(const struct layout *layout, const char *symbol)
{
	return programs_unit(layout, 0, symbol) == programs_unit(layout, 1, symbol);
}

static void differences_do_not_spread(void **state)
{
	struct fixture *f = *state;

	programs_compile(
		f, "lib",
		"extern int level; extern const char title[]; int hook();"
		"int calls() { return hook() * rand() + rand() * rand() + rand() + rand(); }"
		"int reads() { return level; }"
		"int names() { return puts(title); }");
	for (int n = 0; n < 2; n++)
		programs_compile(f, n ? "b" : "a",
		                 region_printf(f->region,
		                               "int level = %d + 1; const char title[] = \"%d\";"
		                               "int hook() { return %d; }"
		                               "int main() { return calls() + reads() + names(); }",
		                               n, n, n));
	const struct layout *layout = PROGRAMS_PLAN(f, "a.o lib.o", "b.o lib.o");
	assert_false(is_shared(layout, "hook") || is_shared(layout, "title") ||
	             is_shared(layout, "names"));
	assert_true(is_shared(layout, "calls") && is_shared(layout, "reads") &&
	            is_shared(layout, "level"));
	const struct unit *caller = &layout->units.items[programs_unit(layout, 0, "calls")];
	assert_true(layout->units.items[caller->edges[0].to].stub);
}

static void twins_merge_unless_addresses_show(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a",
	                 "int p() { return rand() + 1; } int q() { return rand() + 1; }"
	                 "int r() { return rand() + 2; } int s() { return rand() + 2; }"
	                 "void *volatile x = r, *volatile y = s;"
	                 "int main() { return p() + q() + (x == y); }");
	const struct layout *layout = PROGRAMS_PLAN(f, "a.o");
	assert_int_equal(programs_unit(layout, 0, "p"), programs_unit(layout, 0, "q"));
	assert_int_not_equal(programs_unit(layout, 0, "r"), programs_unit(layout, 0, "s"));
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(differences_do_not_spread),
		FIXTURE_TEST(twins_merge_unless_addresses_show),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
