#include "lib/prog.h"

static struct buffer unwanted;

static void collect_unwanted(int letter, char *value)
{
	if (letter == 'u')
		buffer_add(&unwanted, &value, sizeof value);
}

int main(int argc, char **argv)
{
	static char *nothing[1];

	(void)argc;
	failure_status = 125;
	option_hook = collect_unwanted;
	argv = options_parse(
		argv, "+0C:(chdir)i(ignore-environment)u:(unset)",
		"[-0i] [-C DIRECTORY] [-u NAME] [NAME=VALUE...] [COMMAND [ARGUMENT...]]");
	bool dash = *argv && !strcmp(*argv, "-");
	if (option['i'] || dash)
		environ = nothing;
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
	for (char **entry = environ; *entry; entry++) {
		out_text(*entry);
		out_char(option['0'] ? '\0' : '\n');
	}
	return finish();
}
