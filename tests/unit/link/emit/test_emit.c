#include "base/file.h"
#include "link/emit/final.h"
#include "support/programs.h"

#include <string.h>

static void the_object_is_self_contained_and_links(void **state)
{
	struct fixture *f = *state;
	struct words globals = {}, sections = {};
	size_t size;

	programs_compile(f, "a",
	                 "__thread int n = 4; int main() { return printf(\"%d\", n) < 0; }");
	const struct layout *layout = PROGRAMS_PLAN(f, "a.o");
	const struct emitted *emitted = emit_run(f->region, f->diag, layout, "V1\0", 4, "crunch.o");
	assert_true(emitted->has_tls && !emitted->has_data && !emitted->has_frames);
	char *bytes = file_read(f->region, "crunch.o", SIZE_MAX, &size);
	const struct tables *tables = tables_read(f->region, f->diag, "crunch.o", bytes, size);
	VEC_EACH (symbol, &tables->symbols)
		if (ELF64_ST_BIND(symbol->info) != STB_LOCAL &&
		    !text_after(symbol->name, "crunch_"))
			words_add(f->region, &globals, symbol->name);
	VEC_EACH (section, &tables->sections)
		if (section->flags & SHF_ALLOC)
			words_add(f->region, &sections, section->name);
	assert_string_equal(words_join(f->region, &globals, " "), "_etext __executable_start");
	assert_string_equal(words_join(f->region, &sections, " "),
	                    ".text .tbss .bss .crunch.manifest");

	struct final_paths paths = { ".", "twin", "stripped", "box" };
	assert_true(final_link(f->region, f->diag, layout->sharing->graph, emitted, &paths, 1));
	assert_string_equal(fixture_run(f, "./box a"), "4");
	assert_non_null(strstr(fixture_run(f, "nm twin"), " t printf\n"));
}

static void a_failed_link_keeps_the_old_output(void **state)
{
	struct fixture *f = *state;
	struct final_paths paths = { ".", "twin", "stripped", "box" };

	programs_compile(f, "a", "int main() {}");
	fixture_write(f, "box", "old");
	assert_false(final_link(f->region, f->diag, PROGRAMS_PLAN(f, "a.o")->sharing->graph,
	                        &(struct emitted){ .path = "gone.o" }, &paths, 1));
	fixture_assert_reported(f, "the final link failed");
	assert_string_equal(file_read(f->region, "box", 10, nullptr), "old");
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(the_object_is_self_contained_and_links),
		FIXTURE_TEST(a_failed_link_keeps_the_old_output),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
