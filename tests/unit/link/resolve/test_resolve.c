#include "base/file.h"
#include "support/programs.h"

#include <string.h>

/* The members of libx.a that the line pulls, in order. */
static const char *pulled(struct fixture *f, const char *line)
{
	struct pool *pool = pool_new(f->region, f->diag);
	const struct resolution *resolution =
		resolve_program(resolver_new(pool), programs_link(f, pool, line));
	struct words names = {};

	assert_non_null(resolution);
	VEC_EACH (member, &resolution->members)
		if (strstr(member->object->name, "libx.a"))
			words_add(f->region, &names, member->object->source);
	return words_join(f->region, &names, " ");
}

static void each_linker_has_its_own_order(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a", "int one(), two(); int main() { return one() + two(); }");
	programs_compile(f, "deep", "int deep() { return 3; }");
	programs_compile(f, "one", "int deep(); int one() { return deep(); }");
	programs_compile(f, "two", "int two() { return 2; }");
	fixture_run(f, "ar rcs libx.a deep.o one.o two.o");
	assert_string_equal(pulled(f, "a.o libx.a"), "one.c two.c deep.c");
	assert_string_equal(pulled(f, "a.o libx.a -fuse-ld=lld"), "one.c deep.c two.c");
	assert_string_equal(pulled(f, "libx.a a.o"), "");
	assert_string_equal(pulled(f, "libx.a a.o -fuse-ld=lld"), "one.c deep.c two.c");
}

static void commons_pull_data_and_weak_references_nothing(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a",
	                 "int data, code, also; extern int maybe __attribute__((weak));"
	                 "int main() { return maybe; }");
	programs_compile(f, "data", "int data = 1;");
	programs_compile(f, "code", "void code() {}");
	programs_compile(f, "also", "int also;");
	programs_compile(f, "maybe", "int maybe = 1;");
	fixture_run(f, "ar rcs libx.a also.o code.o data.o maybe.o");
	assert_string_equal(pulled(f, "a.o libx.a"), "data.c");
}

/* GNU ld goes through an index again only for a name that is new to it. */
static void a_weak_reference_turned_common_causes_no_second_pass(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a",
	                 "extern int v __attribute__((weak)); int main() { return use() + v; }");
	programs_compile(f, "b", "int main() { return use(); }");
	programs_compile(f, "data", "int v = 1;");
	programs_compile(f, "use", "int v; int use() { return v; }");
	fixture_run(f, "ar rcs libx.a data.o use.o");
	assert_string_equal(pulled(f, "a.o libx.a"), "use.c");
	assert_string_equal(pulled(f, "b.o libx.a"), "use.c data.c");
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(each_linker_has_its_own_order),
		FIXTURE_TEST(commons_pull_data_and_weak_references_nothing),
		FIXTURE_TEST(a_weak_reference_turned_common_causes_no_second_pass),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
