#include "base/file.h"
#include "base/process.h"
#include "cli/passes.h"
#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRINTS(expression)                                                                         \
	"#include <stdio.h>\nint main(void) { printf(\"%d\", " expression "); return 0; }\n"

static const struct capture *capture(struct fixture *fixture, const char *text)
{
	fixture_write(fixture, "box.conf", text);
	const struct config *config = config_read(fixture->region, fixture->diag, "box.conf");
	const char *work = path_absolute(fixture->region, "work");

	assert_non_null(config);
	assert_true(file_make_folders(fixture->region, fixture->diag, work));
	struct job job = { { .work = work, .jobs = 2 }, config, nullptr };
	return passes_capture(fixture->region, fixture->diag, &job) ? job.capture : nullptr;
}

/* Links the config's first program alone, and returns what it prints. */
static const char *output_of(struct fixture *fixture, const char *text)
{
	const struct capture *captured = capture(fixture, text);

	if (!captured) {
		fail_msg("%s", fixture_messages(fixture));
		return "";
	}
	fixture_run(fixture, region_printf(fixture->region, "%s %s -no-pie -o alone",
	                                   words_quote(fixture->region, &captured->lines->driver),
	                                   words_quote(fixture->region, &captured->lines->args)));
	return fixture_run(fixture, "./alone");
}

static void line_has_flags_objects_lib_and_libs_in_order(void **state)
{
	struct fixture *fixture = *state;

	fixture_write(fixture, "a.o", "");
	const struct capture *captured = capture(
		fixture, "progs a\nspecial a objpaths a.o\nspecial a lib -lown\n"
			 "libs -lx -ly -lx -lz\nlibs_so -lz\ncflags -m32 -Wall\nldflags -s\n");
	assert_non_null(captured);
	assert_string_equal(words_join(fixture->region, &captured->lines->args, " "),
	                    region_printf(fixture->region,
	                                  "-m32 -s %s -lown -Wl,--start-group -lx -ly -lx "
	                                  "-Wl,--end-group -lz",
	                                  path_absolute(fixture->region, "a.o")));
}

static void folder_mixes_languages_and_uses_a_source_library(void **state)
{
	struct fixture *fixture = *state;

	fixture_write(fixture, "my src/a/main.cc",
	              "extern \"C\" {\n#include \"call.h\"\nextern int seven; }\n"
	              "int got() { try { call([] { throw 5; }); } catch (int n) { return n; }\n"
	              "return 0; }\n" PRINTS("got() + seven"));
	fixture_write(fixture, "my src/a/main.s",
	              ".data\n.globl seven\nseven: .long 7\n.section .note.GNU-stack\n");
	fixture_write(fixture, "lib/call.h", "void call(void (*f)(void));\n");
	fixture_write(fixture, "lib/call.c",
	              "volatile int n; void call(void (*f)(void)) { f(); n++; }");
	assert_string_equal(
		output_of(fixture, "srcdirs 'my src'\nprogs a\nlibs lib/\ncflags -std=c11\n"),
		"12");
	assert_string_equal(fixture_messages(fixture), "");
}

static void every_change_reaches_the_objects(void **state)
{
	struct fixture *fixture = *state;
	const char *config = "srcdirs src\nprogs a\ncflags -Ifirst -Isecond -DF=0\n";

	fixture_write(fixture, "src/a.c", "#include <n.h>\n" PRINTS("N + F"));
	fixture_write(fixture, "first/other.h", "");
	fixture_write(fixture, "second/n.h", "#define N 1\n");
	assert_string_equal(output_of(fixture, config), "1");
	fixture_write(fixture, "second/n.h", "#define N 2\n");
	assert_string_equal(output_of(fixture, config), "2");
	fixture_write(fixture, "first/n.h", "#define N 3\n");
	assert_string_equal(output_of(fixture, config), "3");
	assert_string_equal(output_of(fixture, "srcdirs src\nprogs a\ncflags -Ifirst -DF=10\n"),
	                    "13");
}

static void included_binary_and_removed_member_are_noticed(void **state)
{
	struct fixture *fixture = *state;
	const char *config = "srcdirs .\nprogs a\nlibs lib/\n";

	fixture_write(fixture, "a.c", "extern char blob;\n" PRINTS("blob"));
	fixture_write(fixture, "lib/1.c",
	              "__asm__(\".data; .globl blob; blob: .incbin \\\"x\\\"\");");
	fixture_write(fixture, "lib/2.c", "char blob = 9;");
	fixture_write(fixture, "x", "A");
	assert_string_equal(output_of(fixture, config), "65");
	fixture_write(fixture, "x", "B");
	assert_string_equal(output_of(fixture, config), "66");
	assert_int_equal(unlink("lib/1.c"), 0);
	assert_string_equal(output_of(fixture, config), "9");
}

static void second_build_runs_nothing(void **state)
{
	struct fixture *fixture = *state;
	const char *config = "cc ./logged\nsrcdirs .\nprogs a\nlibs lib/\n";
	struct stat before, after;

	fixture_write(fixture, "logged", "#!/bin/sh\necho >>calls\nexec cc \"$@\"\n");
	assert_int_equal(chmod("logged", 0755), 0);
	fixture_write(fixture, "a.c", PRINTS("1"));
	fixture_write(fixture, "lib/b.c", "int b;");
	assert_non_null(capture(fixture, config));
	assert_int_equal(unlink("calls"), 0);
	assert_int_equal(stat("work/libraries/0/lib.a", &before), 0);
	assert_non_null(capture(fixture, config));
	assert_int_equal(stat("work/libraries/0/lib.a", &after), 0);
	assert_false(file_is_regular("calls"));
	assert_memory_equal(&before.st_ctim, &after.st_ctim, sizeof(after.st_ctim));
}

static void objects_do_not_depend_on_the_folder(void **state)
{
	struct fixture *fixture = *state;
	const char *const folders[] = { "one", "another" };

	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		assert_int_equal(mkdir(folders[i], 0777) | chdir(folders[i]), 0);
		fixture_write(fixture, "src/a.c", "#include \"h.h\"\nconst char *file = __FILE__;");
		fixture_write(fixture, "inc/h.h", "const char *header = __FILE__;");
		assert_non_null(capture(fixture, "srcdirs src\nprogs a\ncflags -g -Iinc\n"));
		assert_int_equal(chdir(".."), 0);
	}
	fixture_run(fixture, "cmp one/work/objects/a/a.c.o another/work/objects/a/a.c.o");
}

static void missing_programs_are_all_named(void **state)
{
	struct fixture *fixture = *state;

	fixture_write(fixture, "src/b/README", "");
	assert_null(capture(fixture, "srcdirs src\nprogs a b\nspecial b srcdir src/b\n"));
	assert_string_equal(
		fixture_messages(fixture),
		"box.conf:2: cannot find the program 'a'\n"
		"  there is no a.c, and no a/ with sources or a makefile, in: src\n"
		"  to say where it is: srcdirs DIR, package DIR, or special a objpaths\n"
		"box.conf:3: cannot find the program 'b': no makefile or source is in src/b\n");
}

static void compiler_faults_name_the_line(void **state)
{
	struct fixture *fixture = *state;

	fixture_write(fixture, "a.c", "#error broken on purpose\n");
	assert_null(capture(fixture, "srcdirs .\nprogs a\n"));
	fixture_assert_reported(fixture, "box.conf:2: compiling a.c failed");
	fixture_assert_reported(fixture, "broken on purpose");
	assert_null(capture(fixture, "cc nonesuch-cc\nsrcdirs .\nprogs a\n"));
	fixture_assert_reported(fixture, "box.conf:3: cannot find the compiler 'nonesuch-cc'");
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(line_has_flags_objects_lib_and_libs_in_order),
		FIXTURE_TEST(folder_mixes_languages_and_uses_a_source_library),
		FIXTURE_TEST(every_change_reaches_the_objects),
		FIXTURE_TEST(included_binary_and_removed_member_are_noticed),
		FIXTURE_TEST(second_build_runs_nothing),
		FIXTURE_TEST(objects_do_not_depend_on_the_folder),
		FIXTURE_TEST(missing_programs_are_all_named),
		FIXTURE_TEST(compiler_faults_name_the_line),
	};

	unsetenv("CC");
	unsetenv("CFLAGS");
	unsetenv("LDFLAGS");
	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
