#include "lib/split.h"

static struct buffer unwanted;

static void take_option(int letter, char *value)
{
	if (letter == 'u')
		buffer_add(&unwanted, &value, sizeof value);
	/* The words of the string may be further options, so they are read before the rest. */
	options_ended = letter == 'S';
}

static char **read_options(char **argv)
{
	for (int depth = 0; depth < 100; depth++) {
		struct buffer words = { 0 };

		option['S'] = options_ended = false;
		char **rest = options_parse(
			argv, "+0(null)C:(chdir)i(ignore-environment)S:(split-string)u:(unset)",
			"[-0i] [-C DIRECTORY] [-S STRING] [-u NAME] [NAME=VALUE...] [COMMAND "
			"[ARGUMENT...]]");
		if (!option['S'])
			return rest;
		buffer_add(&words, argv, sizeof *argv);
		split_words(option_value['S'], &words);
		buffer_add(&words, rest, (operands_expect(rest, 0, INT_MAX) + 1) * sizeof *rest);
		argv = (char **)words.data;
	}
	die("-S is nested too deeply");
}

int main(int argc, char **argv)
{
	(void)argc;
	failure_status = 125;
	option_hook = take_option;
	argv = read_options(argv);
	bool dash = *argv && !strcmp(*argv, "-");
	if (option['i'] || dash)
		clearenv();
	for (size_t i = 0; i < unwanted.size / sizeof(char *); i++)
		if (unsetenv(((char **)unwanted.data)[i]))
			die_on(((char **)unwanted.data)[i]);
	for (argv += dash; *argv && strchr(*argv, '='); argv++)
		if (putenv(*argv))
			die_on(*argv);
	if (option[*argv ? '0' : 'C'])
		usage();
	if (option['C'] && chdir(option_value['C']))
		die_on(option_value['C']);
	if (*argv)
		become(argv);
	for (char **entry = environ; entry && *entry; entry++) {
		out_text(*entry);
		out_char(option['0'] ? '\0' : '\n');
	}
	return finish();
}
