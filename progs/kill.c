#include "lib/prog.h"

#include <signal.h>
#include <strings.h>

#define NAMED(name) [SIG##name] = #name

static const char names[32][7] = {
	NAMED(HUP),    NAMED(INT),  NAMED(QUIT),  NAMED(ILL),  NAMED(TRAP), NAMED(ABRT),
	NAMED(BUS),    NAMED(FPE),  NAMED(KILL),  NAMED(USR1), NAMED(SEGV), NAMED(USR2),
	NAMED(PIPE),   NAMED(ALRM), NAMED(TERM),  NAMED(CHLD), NAMED(CONT), NAMED(STOP),
	NAMED(TSTP),   NAMED(TTIN), NAMED(TTOU),  NAMED(URG),  NAMED(XCPU), NAMED(XFSZ),
	NAMED(VTALRM), NAMED(PROF), NAMED(WINCH), NAMED(IO),   NAMED(PWR),  NAMED(SYS),
#ifdef SIGSTKFLT
	NAMED(STKFLT),
#endif
};

static int signal_parse(const char *text)
{
	const char *name = text + (strncasecmp(text, "SIG", 3) ? 0 : 3);
	count_t number;

	if (number_parse(text, NSIG - 1, &number))
		return number;
	for (size_t i = 1; i < COUNT(names); i++)
		if (*name && !strcasecmp(name, names[i]))
			return i;
	die("unknown signal '%s'", text);
}

static void list(char **words)
{
	for (size_t i = 1; !*words && i < COUNT(names); i++)
		if (*names[i])
			out_line(names[i]);
	for (; *words; words++) {
		/* A number may be the exit status of a process that the signal ended. */
		size_t number = is_digit(**words) ? number_or_die(*words, 128 + NSIG - 1) % 128 : 0;

		if (number && number < COUNT(names)) {
			out_line(names[number]);
		} else {
			out_number(number ? number : (size_t)signal_parse(*words), 0);
			out_char('\n');
		}
	}
}

int main(int argc, char **argv)
{
	int signal = SIGTERM;

	/* The first word may name a signal, and a later one with a dash is a process group. */
	bool named = argc > 1 && argv[1][0] == '-' && argv[1][1] && argv[1][1] != '-' &&
	             strcmp(argv[1], "-l") != 0;
	char **words = argv + 1 + named;
	if (named && !strcmp(argv[1], "-s") && *words)
		signal = signal_parse(*words++);
	else if (named)
		signal = signal_parse(argv[1] + 1);
	if (named && *words)
		words += !strcmp(*words, "--");
	if (!named || !*words)
		words = options_parse(named ? words - 1 : argv, "+l",
		                      "[-s SIGNAL | -SIGNAL] PID... | -l [SIGNAL...]");
	if (option['l']) {
		list(words);
		return finish();
	}
	operands_expect(words, 1, INT_MAX);
	for (; *words; words++) {
		bool group = **words == '-';
		count_t id;

		if (!number_parse(*words + group, INT_MAX, &id))
			fail("invalid process id '%s'", *words);
		else if (kill(group ? -(pid_t)id : (pid_t)id, signal))
			fail_on(*words);
	}
	return finish();
}
