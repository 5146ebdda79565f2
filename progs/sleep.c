#include "lib/prog.h"

static struct timespec interval_parse(const char *text)
{
	/* Over a century, and far from overflow in any unit. */
	const long long forever = 1LL << 32, billion = 1000000000;
	struct timespec interval;
	const char *at = text;

	if (!strcmp(text, "inf") || !strcmp(text, "infinity"))
		return (struct timespec){ .tv_sec = forever };
	if (!seconds_scan(&at, &interval) || (*at && (at[1] || !strchr("smhd", *at))))
		die("invalid time interval '%s'", text);
	long long unit = *at == 'd' ? 86400 : *at == 'h' ? 3600 : *at == 'm' ? 60 : 1;
	long long seconds = interval.tv_sec < forever ? interval.tv_sec : forever;
	long long nanoseconds = interval.tv_nsec * unit;
	return (struct timespec){ .tv_sec = seconds * unit + nanoseconds / billion,
		                  .tv_nsec = nanoseconds % billion };
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "", "NUMBER[smhd]...");
	operands_expect(argv, 1, INT_MAX);
	for (char **text = argv; *text; text++)
		interval_parse(*text);
	for (; *argv; argv++) {
		struct timespec left = interval_parse(*argv);

		while ((left.tv_sec || left.tv_nsec) && nanosleep(&left, &left))
			if (errno != EINTR)
				die_on(*argv);
	}
	return 0;
}
