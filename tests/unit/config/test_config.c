#include "base/file.h"
#include "config/config.h"
#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct config *read_config(struct fixture *fixture, const char *path, const char *text)
{
	fixture_write(fixture, path, text);
	return config_read(fixture->region, fixture->diag, path);
}

static struct config *read_good(struct fixture *fixture, const char *path, const char *text)
{
	struct config *config = read_config(fixture, path, text);

	if (!config) {
		print_error("%s", fixture_messages(fixture));
		abort();
	}
	return config;
}

/* The words with "|" between them, and "~" for the test's folder. */
static void assert_words(struct fixture *fixture, struct words words, const char *expected)
{
	char *text = words_join(fixture->region, &words, "|");
	size_t length = strlen(fixture->folder);

	for (char *at; (at = strstr(text, fixture->folder)); *at = '~')
		memmove(at + 1, at + length, strlen(at + length) + 1);
	assert_string_equal(text, expected);
}

static struct words names_of(struct region *region, const struct config *config)
{
	struct words names = {};

	VEC_EACH (name, &config->names)
		words_add(region, &names,
		          region_printf(region, "%s/%s=%s%s", name->folder, name->name,
		                        config->programs.items[name->program].name,
		                        words_join(region, &name->args, ",")));
	return names;
}

static void new_directives_are_read(void **state)
{
	struct fixture *fixture = *state;
	const struct config *config =
		read_good(fixture, "box.conf",
	                  "special gzip dir //usr/./sbin/\nprogs gzip su\nalias zcat gzip -c -d\n"
	                  "special su privileged\nspecial su from shadow:src/su\ncc ccache gcc\n"
	                  "package p --with=x\nlinks l\nbench su -c ''\narena off\nprofile hot\n");

	assert_string_equal(config->name, "box");
	assert_words(fixture, names_of(fixture->region, config),
	             "usr/sbin/gzip=gzip|bin/su=su|usr/sbin/zcat=gzip-c,-d");
	assert_true(config->programs.items[1].privileged && config->no_arena);
	assert_string_equal(config->programs.items[1].from, "shadow:src/su");
	assert_words(fixture, config->cc, "ccache|gcc");
	assert_words(fixture, config->packages.items[0].args, "--with=x");
	assert_string_equal(config->links.items[0].path, "l");
	assert_words(fixture, config->benches.items[0].argv, "su|-c|");
	assert_string_equal(config->profile, "hot");
}

static void line_endings_and_marks_do_not_matter(void **state)
{
	struct fixture *fixture = *state;
	const char *const texts[] = { "\xef\xbb\xbfprogs a\r\n\r\n\tln\ta  b \r\n",
		                      "progs a#b\n# ln a c\nln a b", "progs a\rln a b\r" };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		assert_words(fixture, read_good(fixture, "x", texts[i])->listed, "a|b");
	assert_string_equal(fixture_messages(fixture), "");
}

static void quotes_count_only_around_a_word_or_value(void **state)
{
	struct fixture *fixture = *state;
	const struct config *config = read_good(
		fixture, "x",
		"progs it's o'clock \\ 'tis a\"b\"\nprogs \"a b\" '#1' \"q\\\"\" # \"c\"\n"
		"cflags -I\"x y\" -DA='\"b c\"' -DB=\\\"d\\\"\nbuildopts CFLAGS=\"-O2 -g\"\n");

	assert_words(fixture, config->listed, "it's|o'clock|\\|'tis|a\"b\"|a b|#1|q\"");
	assert_words(fixture, config->cflags, "-Ix y|-DA=\"b c\"|-DB=\"d\"");
	assert_words(fixture, config->buildopts, "CFLAGS=-O2 -g");
}

static void sloppiness_is_settled_as_in_bsd(void **state)
{
	struct fixture *fixture = *state;
	const struct config *config =
		read_good(fixture, "x",
	                  "progs less more a b a\nln less more\nln b x -\nln a x\nln gone y\n"
	                  "libs -lx -Xlinker -z -Xlinker now -lx h.o h.o\n");

	assert_words(fixture, names_of(fixture->region, config),
	             "bin/less=less|bin/more=less|bin/a=a|bin/b=b|bin/x=a|bin/-=b");
	assert_words(fixture, config->libs, "-lx|-Xlinker|-z|-Xlinker|now|-lx|~/h.o");
	assert_string_equal(fixture_messages(fixture),
	                    "x:2: warning: the name 'more' is claimed twice; it runs less\n"
	                    "  x:1 gives it to more\n"
	                    "x:4: warning: the name 'x' is claimed twice; it runs a\n"
	                    "  x:3 gives it to b\n"
	                    "x:5: warning: no progs line declares 'gone', so this line is ignored\n"
	                    "x:1: warning: no name runs the program 'more', so it is left out\n");
}

static void second_list_replaces_except_in_netbsd(void **state)
{
	struct fixture *fixture = *state;
	const struct config *config =
		read_good(fixture, "x", "progs a\nspecial a objs 1.o\nspecial a objs 2.o\n");

	assert_words(fixture, config->programs.items[0].objs, "2.o");
	fixture_assert_reported(fixture, "x:3: warning: this replaces the earlier objs of 'a'");
	config = config_read_with(fixture->region, fixture->diag, "x",
	                          &(struct config_options){ .dialect = DIALECT_NETBSD });
	assert_words(fixture, config->programs.items[0].objs, "1.o|2.o");
}

static void every_error_names_its_line(void **state)
{
	struct fixture *fixture = *state;

	assert_null(read_config(fixture, "x",
	                        "progs a ../b ..\nporgs c\nspecial a objpath d\nspecial a\n"
	                        "special a dir ../etc\nln a\narena no\nspecial a privileged 1\n"
	                        "special a objvar $(x)\nLibs -lm\n"));
	assert_string_equal(
		fixture_messages(fixture),
		"x:1: '../b' cannot be a name: it must be a file's name, with no folder\n"
		"x:1: '..' cannot be a name: it must be a file's name, with no folder\n"
		"x:2: unknown directive 'porgs'\n  did you mean 'progs'?\n"
		"x:3: unknown special keyword 'objpath'\n  did you mean 'objpaths'?\n"
		"x:4: expected: special PROG KEYWORD [WORD...]\n"
		"x:5: the folder of 'a' must be a path below the install folder, as sbin is\n"
		"x:6: expected: ln PROG NAME...\n"
		"x:7: expected: arena on|off\n"
		"x:8: expected: special PROG privileged\n"
		"x:9: '$(x)' is no name of a make variable\n"
		"x:10: unknown directive 'Libs'\n  did you mean 'libs'?\n");
}

static void unusable_files_are_refused(void **state)
{
	struct fixture *fixture = *state;

	assert_null(read_config(fixture, "empty", "# nothing\n"));
	assert_null(read_config(fixture, "loop", "include ./loop\n"));
	assert_null(read_config(fixture, "x", "\ninclude gone\n"));
	assert_null(config_read(fixture->region, fixture->diag, "/dev/zero"));
	assert_true(file_write(fixture->region, fixture->diag, "wide", "\xff\xfep\0", 4, 0666));
	assert_null(config_read(fixture->region, fixture->diag, "wide"));
	assert_string_equal(fixture_messages(fixture),
	                    "empty: the config names no programs\n"
	                    "  list them on a line such as: progs cat ls\n"
	                    "loop:1: ./loop includes itself\n"
	                    "x:2: cannot include gone: No such file or directory\n"
	                    "/dev/zero: the config is over the limit of 16 MiB\n"
	                    "wide: not a config: it is UTF-16; save it as UTF-8\n");
}

static void relative_paths_start_here_and_then_at_the_config(void **state)
{
	struct fixture *fixture = *state;
	const char *const files[] = { "both.o",     "sub/both.o",  "sub/own.o",
		                      "lib/README", "sub/lib/a.c", "parts/both.o" };

	for (size_t i = 0; i < COUNT_OF(files); i++)
		fixture_write(fixture, files[i], "");
	fixture_write(fixture, "parts/more.conf",
	              "srcdirs .\nprogs b\nspecial b objpaths both.o\n");
	const struct config *config =
		read_good(fixture, "sub/x",
	                  "progs a\nspecial a objpaths both.o own.o\nlibs -L . lib/\n"
	                  "include ../parts/more.conf\ninclude ../parts/more.conf\n");

	assert_words(fixture, config->programs.items[0].objpaths, "both.o|sub/own.o");
	assert_words(fixture, config->programs.items[1].objpaths, "sub/../parts/both.o");
	assert_words(fixture, config->srcdirs, "sub/../parts");
	assert_words(fixture, config->libs, "-L~/.|-L~/sub|~/sub/lib/");
	assert_string_equal(fixture_messages(fixture),
	                    "sub/x:2: warning: taking 'both.o' from the current folder\n"
	                    "  there is also sub/both.o\n");
}

static void directives_come_before_variables(void **state)
{
	struct fixture *fixture = *state;

	assert_words(fixture, read_good(fixture, "x", "progs a\n")->cc, "cc");
	setenv("CC", "ccache 'my cc'", true);
	setenv("CFLAGS", "-O1", true);
	setenv("LDFLAGS", "-s", true);
	const struct config *config = read_good(fixture, "x", "progs a\ncflags\n");
	unsetenv("CC");
	unsetenv("CFLAGS");
	unsetenv("LDFLAGS");
	assert_words(fixture, config->cc, "ccache|my cc");
	assert_words(fixture, config->cflags, "");
	assert_words(fixture, config->ldflags, "-s");
}

static void programs_are_limited(void **state)
{
	struct fixture *fixture = *state;
	struct words lines = {};

	for (int i = 0; i < 20000; i++)
		words_add(fixture->region, &lines, region_printf(fixture->region, "progs p%d", i));
	assert_int_equal(
		read_good(fixture, "x", words_join(fixture->region, &lines, "\n"))->names.count,
		20000);
	WORDS_ADD(fixture->region, &lines, "progs more and more");
	assert_null(read_config(fixture, "x", words_join(fixture->region, &lines, "\n")));
	assert_string_equal(fixture_messages(fixture),
	                    "x:20001: more than 20000 programs, which is the limit\n");
}

static void words_are_limited(void **state)
{
	struct fixture *fixture = *state;
	char *text = region_alloc(fixture->region, 1000002, 2);

	for (int i = 0; i < 2 * 1000001; i++)
		text[i] = i % 2 ? ' ' : 'a';
	assert_null(read_config(fixture, "x", text));
	assert_string_equal(fixture_messages(fixture),
	                    "x:1: more than 1000000 words, which is the limit\n");
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(new_directives_are_read),
		FIXTURE_TEST(line_endings_and_marks_do_not_matter),
		FIXTURE_TEST(quotes_count_only_around_a_word_or_value),
		FIXTURE_TEST(sloppiness_is_settled_as_in_bsd),
		FIXTURE_TEST(second_list_replaces_except_in_netbsd),
		FIXTURE_TEST(every_error_names_its_line),
		FIXTURE_TEST(unusable_files_are_refused),
		FIXTURE_TEST(relative_paths_start_here_and_then_at_the_config),
		FIXTURE_TEST(directives_come_before_variables),
		FIXTURE_TEST(programs_are_limited),
		FIXTURE_TEST(words_are_limited),
	};

	unsetenv("CC");
	unsetenv("CXX");
	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
