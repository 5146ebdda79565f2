#include "lib/when.h"

#include <ctype.h>

enum { ROOM = 128 };

/* One conversion without flags. Those that musl's strftime lacks are made from others. */
static void convert(char text[ROOM], char letter, const struct timespec *when, const struct tm *tm)
{
	static const char made[] = "klP", from[] = "HIp";
	const char *other = strchr(made, letter);
	char format[] = { '%', other ? from[other - made] : letter, '\0' };

	if (letter == 's')
		snprintf(text, ROOM, "%lld", (long long)when->tv_sec);
	else if (letter == 'N')
		snprintf(text, ROOM, "%09ld", (long)when->tv_nsec);
	else if (letter == 'q')
		snprintf(text, ROOM, "%d", tm->tm_mon / 3 + 1);
	else if (!strchr("aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyYzZ%", letter))
		die("unsupported conversion '%%%c'", letter);
	else
		text[strftime(text, ROOM, format, tm)] = '\0';
}

/* Prints the conversion that follows a '%', and returns its end. */
static const char *show_conversion(const char *at, const struct timespec *when, const struct tm *tm)
{
	char text[ROOM], *start = text, pad = 0;
	bool upper = false;
	count_t width;

	for (; *at && strchr("-_0^", *at); at++) {
		upper |= *at == '^';
		pad = *at == '^' ? pad : *at;
	}
	number_scan(&at, 10, &width);
	bool colon = at[0] == ':' && at[1] == 'z';
	at += colon || *at == 'E' || *at == 'O';
	if (!*at || width > 4096)
		die("invalid format");
	convert(text, *at, when, tm);
	if (colon) {
		memmove(text + 4, text + 3, 3);
		text[3] = ':';
	}
	bool numeric = strchr("CdegGHIjklmMqsSuUVwWyY", *at);
	size_t size = strlen(text);
	if (*at == 'N' && width && width < size)
		text[width] = '\0';
	if (!width)
		width = size;
	while (numeric && (*start == '0' || *start == ' ') && start[1])
		start++;
	if (!pad)
		pad = numeric && !strchr("ekl", *at) ? '0' : '_';
	for (size = strlen(start); pad != '-' && size < width; size++)
		out_char(pad == '0' ? '0' : ' ');
	for (; *start; start++)
		out_char(*at == 'P' ? tolower(*start) : upper ? toupper(*start) : *start);
	return at + 1;
}

static void show(const char *format, struct timespec when)
{
	struct tm tm;

	if (!localtime_r(&when.tv_sec, &tm))
		die("the date is out of range");
	while (*format) {
		if (*format == '%' && format[1])
			format = show_conversion(format + 1, &when, &tm);
		else
			out_char(*format++);
	}
	out_char('\n');
}

static const char *iso_format(const char *precision)
{
	static const char names[][8] = { "date", "hours", "minutes", "seconds", "ns" };
	static const char formats[][12] = { "%F", "%FT%H%:z", "%FT%R%:z", "%FT%T%:z",
		                            "%FT%T,%N%:z" };

	for (size_t i = 0; i < COUNT(names); i++)
		if (!strncmp(names[i], precision, strlen(precision)))
			return formats[i];
	die("invalid precision '%s'", precision);
}

int main(int argc, char **argv)
{
	struct timespec when = when_now();
	const char *format = "%a %b %e %H:%M:%S %Z %Y";
	struct stat st;

	for (int i = 1; i < argc; i++)
		if (!strcmp(argv[i], "-I"))
			argv[i] = "-Idate";
	argv = options_parse(argv, "d:(date)I:Rr:(reference)s:(set)u(utc)",
	                     "[-Ru] [-I[PRECISION]] [-d DATE | -r FILE | -s DATE] [+FORMAT | "
	                     "MMDDhhmm[[CC]YY][.ss]]");
	operands_expect(argv, 0, 1);
	bool digits = *argv && **argv != '+';
	if (!!option['d'] + !!option['r'] + !!option['s'] + digits > 1)
		die("more than one date was given");
	if (option['u'])
		putenv("TZ=UTC0");
	if (digits)
		when = when_parse_digits(*argv, true);
	else if (option_last("ds"))
		when = when_parse(option_value[option_last("ds")], when);
	else if (option['r'] && stat(option_value['r'], &st))
		die_on(option_value['r']);
	else if (option['r'])
		when = st.st_mtim;
	if (*argv && !digits)
		format = *argv + 1;
	else if (option['I'])
		format = iso_format(option_value['I']);
	else if (option['R'])
		format = "%a, %d %b %Y %T %z";
	if ((digits || option['s']) && clock_settime(CLOCK_REALTIME, &when))
		fail_on("cannot set the date");
	show(format, when);
	return finish();
}
