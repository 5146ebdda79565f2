#include "lib/when.h"
#include "lib/zone.h"

#include <ctype.h>

#define DAY "%Y-%m-%d"

enum { RFC_3339 = 1 }; /* The option that has no letter. */

struct conversion {
	char pad; /* The last of the flags -_0, or 0. */
	bool upper, other_case;
	int width; /* 0 if none was given. */
	int colons;
	char letter;
};

static void add_padding(struct buffer *out, int pad, int count)
{
	while (pad != '-' && count-- > 0)
		buffer_add_text(out, pad == '0' ? "0" : " ");
}

/* `width` and `pad` are the conversion's defaults. Zeros follow the sign, and spaces precede it. */
static void add_number(struct buffer *out, const struct conversion *conversion, const char *sign,
                       const char *digits, int width, int pad)
{
	pad = conversion->pad ? conversion->pad : pad;
	width = (conversion->width ? conversion->width : width) - strlen(sign) - strlen(digits);
	add_padding(out, pad, pad == '0' ? 0 : width);
	buffer_add_text(out, sign);
	add_padding(out, pad, pad == '0' ? width : 0);
	buffer_add_text(out, digits);
}

static void add_offset(struct buffer *out, const struct conversion *conversion, const struct tm *tm)
{
	int size = labs(tm->tm_gmtoff), hours = size / 3600, minutes = size / 60 % 60;
	int colons = conversion->colons < 3 ? conversion->colons : size % 60 ? 2 : minutes > 0;
	char digits[40];

	snprintf(digits, sizeof digits, "%d:%02d:%02d",
	         conversion->colons ? hours : hours * 100 + minutes, minutes, size % 60);
	digits[strcspn(digits, ":") + 3 * colons] = '\0';
	/* The zone "-00" means that the local time is unknown. */
	add_number(out, conversion, tm->tm_gmtoff < 0 || (!size && *tm->tm_zone == '-') ? "-" : "+",
	           digits, conversion->colons ? 3 + 3 * colons : 5, '0');
}

/* The width is the number of digits, and the padding stands for the zeros at their end. */
static void add_fraction(struct buffer *out, const struct conversion *conversion, long nanoseconds)
{
	char room[NUMBER_ROOM], *digits = number_text(room, 1000000000 + nanoseconds) + 1;
	int width = conversion->width ? conversion->width : 9, size = width < 9 ? width : 9;

	while (size > 1 && digits[size - 1] == '0')
		size--;
	buffer_add(out, digits, size);
	/* %-N asks for the clock's resolution. */
	add_padding(out,
	            !conversion->pad || (conversion->pad == '-' && !conversion->width)
	                    ? '0'
	                    : conversion->pad,
	            width - size);
}

/* libc is asked only for plain conversions, on which all agree. */
static char *plain_text(char room[NUMBER_ROOM], char letter, const struct tm *tm)
{
	room[strftime(room, NUMBER_ROOM, (char[]){ '%', letter, '\0' }, tm)] = '\0';
	return room;
}

static void add_numeric(struct buffer *out, const struct conversion *conversion, time_t when,
                        const struct tm *tm)
{
	char room[NUMBER_ROOM], letter = conversion->letter;
	long long value = letter == 's'   ? when
	                  : letter == 'q' ? tm->tm_mon / 3 + 1
	                                  : strtoll(plain_text(room,
	                                                       letter == 'k'   ? 'H'
	                                                       : letter == 'l' ? 'I'
	                                                                       : letter,
	                                                       tm),
	                                            NULL, 10);

	add_number(out, conversion, value < 0 ? "-" : "", number_text(room, llabs(value)),
	           strchr("GY", letter)     ? 4
	           : letter == 'j'          ? 3
	           : strchr("qsuw", letter) ? 1
	                                    : 2,
	           strchr("ekl", letter) ? '_' : '0');
}

static void add_formatted(struct buffer *out, const char *format, struct timespec when,
                          const struct tm *tm);

static void add_words(struct buffer *out, const struct conversion *conversion, struct timespec when,
                      const struct tm *tm)
{
	static const char composed[] = "cDFrRTxX";
	static const char formats[][16] = { "%a %b %e %T %-Y", "%m/%d/%y", DAY,  "%I:%M:%S %p",
		                            "%H:%M",           "%R:%S",    "%D", "%T" };
	char letter = conversion->letter, room[NUMBER_ROOM], first[64];
	const char *parts = strchr(composed, letter);
	struct buffer text = BUFFER_ON(first);

	buffer_add_text(&text, letter == 'F' && tm->tm_year > 9999 - 1900 ? "+" : "");
	if (parts)
		add_formatted(&text, formats[parts - composed], when, tm);
	else
		buffer_add_text(&text,
		                letter == 'Z' ? tm->tm_zone
		                              : plain_text(room, letter == 'P' ? 'p' : letter, tm));
	bool lower = letter == 'P' || (conversion->other_case && strchr("pZ", letter));
	bool upper = conversion->upper || (conversion->other_case && !parts);
	for (unsigned char *at = (unsigned char *)text.data; *at; at++)
		*at = lower ? tolower(*at) : upper ? toupper(*at) : *at;
	add_padding(out, conversion->pad, conversion->width - (int)text.size);
	buffer_add(out, text.data, text.size);
	buffer_free(&text);
}

/* Reads what follows a '%'. Forms whose meaning depends on GNU's libc or version are refused. */
static struct conversion conversion_scan(const char **format)
{
	struct conversion conversion = { 0 };
	const char *at = *format;
	count_t width;

	for (; *at && strchr("-_0^#", *at); at++) {
		conversion.upper |= *at == '^';
		conversion.other_case |= *at == '#';
		conversion.pad = strchr("^#", *at) ? conversion.pad : *at;
	}
	number_scan(&at, 10, &width);
	conversion.width = width;
	bool bare = at == *format, padded = conversion.pad || width;
	const char *letters = "aAbBcCdDeFgGhHIjklmMnNpPqrRsStTuUVwWxXyYzZ%";
	if (*at == 'E' || *at == 'O')
		letters = !bare ? "" : *at++ == 'E' ? "cCxXyY" : "bBdehHImMSuUVwWy";
	conversion.colons = strspn(at, ":");
	at += conversion.colons;
	conversion.letter = *at;
	if (!*at || !strchr(letters, *at) || width > 4096 ||
	    conversion.colons > (*at == 'z' ? 3 : 0) || (*at == '%' && !bare) ||
	    (padded && strchr("DF", *at)) ||
	    (*at == 'N' && conversion.pad == '-' && !width && at != *format + 1))
		die("unsupported conversion '%%%.*s'", (int)(at + 1 - *format), *format);
	*format = at + 1;
	return conversion;
}

static void add_formatted(struct buffer *out, const char *format, struct timespec when,
                          const struct tm *tm)
{
	while (*format) {
		if (*format != '%' || !format[1]) {
			buffer_add(out, format++, 1);
			continue;
		}
		format++;
		struct conversion conversion = conversion_scan(&format);
		if (conversion.letter == 'z')
			add_offset(out, &conversion, tm);
		else if (conversion.letter == 'N')
			add_fraction(out, &conversion, when.tv_nsec);
		else if (strchr("CdegGHIjklmMqsSuUVwWyY", conversion.letter))
			add_numeric(out, &conversion, when.tv_sec, tm);
		else
			add_words(out, &conversion, when, tm);
	}
}

static void show(const char *format, struct timespec when)
{
	char first[128];
	struct buffer text = BUFFER_ON(first);
	struct tm tm = zone_local(when.tv_sec);

	if (tm.tm_year < 1 - 1900)
		die("the date is out of range");
	add_formatted(&text, format, when, &tm);
	buffer_add_text(&text, "\n");
	out_through(text.data, text.size);
	buffer_free(&text);
}

/* ISO 8601 and RFC 3339 differ in what stands before the time, and before the fraction. */
static const char *standard_format(const char *precision, bool iso)
{
	static const char names[][8] = { "date", "seconds", "ns", "hours", "minutes" };
	static const char *const formats[] = { DAY,          DAY " %T%:z", DAY " %T.%N%:z",
		                               DAY,          DAY "T%T%:z", DAY "T%T,%N%:z",
		                               DAY "T%H%:z", DAY "T%R%:z" };

	for (int i = 0; *precision && i < (iso ? 5 : 3); i++)
		if (!strncmp(names[i], precision, strlen(precision)))
			return formats[iso ? 3 + i : i];
	die("invalid precision '%s'", precision);
}

static const char *chosen_format;

static void choose_format(const char *format)
{
	if (chosen_format)
		die("more than one format was given");
	chosen_format = format;
}

static void take_option(int letter, char *value)
{
	if (letter == 'R')
		choose_format("%a, %d %b %Y %T %z");
	else if (letter == 'I' || letter == RFC_3339)
		choose_format(standard_format(value ? value : "date", letter == 'I'));
}

int main(int argc, char **argv)
{
	struct timespec when = when_now();
	struct stat st;

	(void)argc;
	option_hook = take_option;
	argv = options_parse(argv,
	                     "d:(date)I::(iso-8601)R(rfc-email)(rfc-2822)r:(reference)s:(set)"
	                     "u(utc)(universal)\1:(rfc-3339)",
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
		choose_format(*argv + 1);
	if ((digits || option['s']) && clock_settime(CLOCK_REALTIME, &when))
		fail_on("cannot set the date");
	show(chosen_format ? chosen_format : "%a %b %e %T %Z %Y", when);
	return finish();
}
