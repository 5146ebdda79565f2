#include "link/input/flags.h"
#include "link/input/script.h"
#include "support/programs.h"

#include <string.h>

static void flags_are_read_in_every_spelling(void **state)
{
	static const struct {
		const char *line;
		enum flag_kind kind;
		const char *value;
	} cases[] = {
		{ "-lm", FLAG_LIBRARY, "m" },
		{ "-l m", FLAG_LIBRARY, "m" },
		{ "-library", FLAG_LIBRARY, "ibrary" },
		{ "--library=m", FLAG_LIBRARY, "m" },
		{ "-L=/lib", FLAG_FOLDER, "=/lib" },
		{ "-wrap f", FLAG_WRAP, "f" },
		{ "-uf", FLAG_UNDEFINED, "f" },
		{ "--defsym=a=b", FLAG_DEFSYM, "a=b" },
		{ "-zstack-size=9", FLAG_STACK_SIZE, "9" },
		{ "-melf_x86_64", FLAG_HARMLESS, "-melf_x86_64" },
		{ "-z odd", FLAG_UNKNOWN, "-z odd" },
		{ "--wrap", FLAG_UNKNOWN, "--wrap" },
		{ "-shared", FLAG_UNKNOWN, "-shared" },
		{ "a.o", FLAG_INPUT, "a.o" },
		{ "-unresolved-symbols=ignore-all", FLAG_UNKNOWN,
		  "-unresolved-symbols=ignore-all" },
	};
	struct fixture *f = *state;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct words args = words_split(f->region, cases[i].line);
		size_t index = 0;
		struct flag flag = flag_next(f->region, &args, &index);

		assert_int_equal(flag.kind, cases[i].kind);
		assert_string_equal(flag.value, cases[i].value);
		assert_int_equal(index, args.count);
	}
}

static void scripts_become_arguments(void **state)
{
	struct fixture *f = *state;
	struct words args = {};

	assert_true(script_parse(f->region, f->diag, "s",
	                         "/* ( */ OUTPUT_FORMAT(x)\r\nGROUP(a \"b c\" AS_NEEDED(-ld))",
	                         &args));
	assert_string_equal(
		words_quote(f->region, &args),
		"--start-group a 'b c' --push-state --as-needed -ld --pop-state --end-group");
	assert_false(script_parse(f->region, f->diag, "s", "INPUT(a", &args));
	fixture_assert_reported(f, "s: INPUT needs a list in parentheses");
}

static void objects_are_cut_into_strings_and_read_once(void **state)
{
	struct fixture *f = *state;
	struct pool *pool = pool_new(f->region, f->diag);
	struct words strings = {};

	programs_compile(f, "a", "void main() { puts(\"one\"); puts(\"two\"); }");
	const struct input_file *file = pool_open(pool, "a.o");
	VEC_EACH (piece, &file->object->pieces)
		if ((*piece)->string)
			words_add(f->region, &strings, (const char *)(*piece)->bytes);
	assert_string_equal(words_join(f->region, &strings, " "), "one two");
	assert_ptr_equal(pool_open(pool, "./a.o"), file);
}

static void own_inputs_lie_between_the_drivers(void **state)
{
	struct fixture *f = *state;
	struct words own = {};

	programs_compile(f, "a", "void main() {}");
	const struct link *link = programs_link(f, pool_new(f->region, f->diag),
	                                        "-O2 a.o -lm -Wl,-z,stack-size=4096");
	VEC_EACH (input, &link->inputs)
		if (input->own)
			words_add(f->region, &own, strrchr(input->file->path, '/'));
	assert_string_equal(words_join(f->region, &own, " "), "/a.o /libm.a");
	assert_true(text_ends_with(link->inputs.items[0].file->path, "crt1.o"));
	assert_int_equal(link->stack_size, 4096);
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(flags_are_read_in_every_spelling),
		FIXTURE_TEST(scripts_become_arguments),
		FIXTURE_TEST(objects_are_cut_into_strings_and_read_once),
		FIXTURE_TEST(own_inputs_lie_between_the_drivers),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
