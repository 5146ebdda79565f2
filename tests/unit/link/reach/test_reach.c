#include "support/programs.h"

static void only_what_is_referred_to_is_reached(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a",
	                 "int used() { return rand(); } int idle() { return puts(\"\"); }"
	                 "__attribute__((retain, used)) int kept = 1;"
	                 "char huge[8 << 20]; int main() { return used() + huge[1]; }");
	programs_compile(f, "b", "extern char edata[]; int main() { return edata[0]; }");
	const struct graph *graph = PROGRAMS_PLAN(f, "a.o", "b.o")->sharing->graph;
	assert_int_equal(graph->nodes.items[programs_node(graph, 0, "rand")].parent,
	                 programs_node(graph, 0, "used"));
	assert_int_not_equal(programs_node(graph, 0, "kept"), NO_NODE);
	assert_int_equal(programs_node(graph, 0, "idle"), NO_NODE);
	assert_int_equal(programs_node(graph, 0, "puts"), NO_NODE);
	assert_true(graph->programs.items[0].large_data && !graph->programs.items[0].private_data);
	assert_true(!graph->programs.items[1].large_data && graph->programs.items[1].private_data);
}

static void undefined_symbols_name_program_and_object(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a", "int gone(); int main() { return gone() + gone(); }");
	assert_null(PROGRAMS_PLAN(f, "a.o"));
	assert_string_equal(
		fixture_messages(f),
		region_printf(f->region,
	                      "box.conf:1: a: undefined symbol 'gone'\n  wanted by %s/a.o\n"
	                      "  to add the library that has it: special a lib -lNAME\n",
	                      f->folder));
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(only_what_is_referred_to_is_reached),
		FIXTURE_TEST(undefined_symbols_name_program_and_object),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
