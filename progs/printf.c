#include "lib/escape.h"
#include "lib/scan.h"

#include <math.h>

#define FLAGS "-+ #0'"

/* One conversion of the format. */
struct conversion {
	char flags[8];
	int width, precision; /* A negative precision is none. */
	char letter;
};

static char **arguments;

static const char *next_argument(void)
{
	return *arguments ? *arguments++ : "";
}

static bool is_quoted(const char *text)
{
	return (*text == '\'' || *text == '"') && text[1];
}

/* The value of 'x. */
static unsigned character_code(const char *text)
{
	const unsigned char *at = (const unsigned char *)text + 1;
	unsigned code = *at++;
	size_t more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc2;

	if (more && locale_is_utf8() && strnlen(text + 2, more) == more &&
	    !scan_characters(text + 2, more))
		for (code &= 0x3f >> more; more; more--)
			code = code << 6 | (*at++ & 0x3f);
	if (*at)
		notice("warning: only the first character of %s counts", text);
	return code;
}

static void check_number(const char *text, const char *end)
{
	if (errno == ERANGE)
		fail_on(text);
	else if (*end)
		fail("invalid number '%s'", text);
}

static count_t next_integer(bool is_signed)
{
	const char *text = next_argument();
	char *end;

	if (is_quoted(text))
		return character_code(text);
	errno = 0;
	count_t value = is_signed ? (count_t)strtoll(text, &end, 0) : strtoull(text, &end, 0);
	check_number(text, end);
	return value;
}

static long double next_real(void)
{
	const char *text = next_argument();
	char *end;

	if (is_quoted(text))
		return character_code(text);
	errno = 0;
	long double value = strtold(text, &end);
	check_number(text, end);
	/* musl drops the sign of "-nan". */
	return isnan(value) && !signbit(value) && memchr(text, '-', end - text) ? -value : value;
}

/* A width or a precision: digits, which may be none, or a star. */
static int size_scan(const char **format)
{
	long long size;
	count_t digits;

	if (**format == '*') {
		++*format;
		size = next_integer(true);
	} else {
		size = number_scan(format, 10, &digits) || !is_digit(**format) ? digits : COUNT_MAX;
	}
	if (size > INT_MAX || size < -INT_MAX)
		die("a width or precision is too large");
	return size;
}

/* Whether the conversion, which starts at `text`, has only parts that mean something to it. */
static bool is_valid(const char *text, const char *letter)
{
	size_t flags = strspn(text, FLAGS);

	/* %a is left out because each libc scales its digits in its own way. */
	if (!*letter || !strchr("bcsdiouxXeEfFgG", *letter))
		return false;
	if (*letter == 'b')
		return letter == text;
	return !(memchr(text, '#', flags) && strchr("csdiu", *letter)) &&
	       !(memchr(text, '0', flags) && strchr("cs", *letter)) &&
	       !(memchr(text, '\'', flags) && strchr("cseEoxX", *letter)) &&
	       !(memchr(text, '.', letter - text) && *letter == 'c');
}

static struct conversion conversion_scan(const char **format)
{
	struct conversion conversion = { .precision = -1 };
	const char *at = *format;

	for (size_t count = 0; *at && strchr(FLAGS, *at); at++)
		if (*at != '\'' && !strchr(conversion.flags, *at))
			conversion.flags[count++] = *at;
	conversion.width = size_scan(&at);
	if (*at == '.') {
		at++;
		conversion.precision = size_scan(&at);
	}
	at += strspn(at, "hlLjtz");
	if (!is_valid(*format, at))
		die("invalid conversion '%%%.*s'", (int)(at + 1 - *format), *format);
	conversion.letter = *at;
	*format = at + 1;
	return conversion;
}

/* \uHHHH or \UHHHHHHHH. Outside UTF-8, a character beyond ASCII stays an escape. */
static void show_unicode(const char **text)
{
	int digits = *(*text)++ == 'u' ? 4 : 8;
	const char *start = *text;
	long long code = escape_digits(text, 16, digits);

	if (*text != start + digits || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ||
	    (code < 0xa0 && code != '$' && code != '@' && code != '`'))
		die("invalid character '\\%.*s'", digits + 1, start - 1);
	if (code < 0x80) {
		out_char(code);
	} else if (!locale_is_utf8()) {
		out_format(code > 0xffff ? "\\U%08llX" : "\\u%04llX", code);
	} else {
		int more = 1 + (code > 0x7ff) + (code > 0xffff);

		out_char(0xff80 >> more | code >> 6 * more);
		while (more--)
			out_char(0x80 | (code >> 6 * more & 0x3f));
	}
}

/* Prints the byte or the escape at *text, and moves on. Returns false after \c. */
static bool show_literal(const char **text, int flags)
{
	int byte = (unsigned char)*(*text)++;

	if (byte == '\\' && **text == 'c')
		return false;
	if (byte == '\\' && (**text == 'u' || **text == 'U')) {
		show_unicode(text);
		return true;
	}
	if (byte == '\\' && **text)
		byte = escape_scan(text, flags);
	if (byte < 0) {
		if (**text == 'x')
			die("\\x needs a hexadecimal digit");
		if (**text != '"')
			out_char('\\');
		byte = (unsigned char)*(*text)++;
	}
	out_char(byte);
	return true;
}

/* Not by snprintf, because %c may give a NUL. */
static void show_bytes(const struct conversion *conversion, const char *data, size_t size)
{
	bool left = conversion->width < 0 || strchr(conversion->flags, '-');
	size_t width = abs(conversion->width);

	if (conversion->precision >= 0 && size > (size_t)conversion->precision)
		size = conversion->precision;
	int padding = width > size ? width - size : 0;
	out_padded("", left ? 0 : padding);
	out_bytes(data, size);
	out_padded("", left ? padding : 0);
}

/* Returns false after \c. */
static bool show_conversion(const struct conversion *conversion)
{
	char letter = conversion->letter, format[20];
	bool integer = strchr("diouxX", letter), going = true;

	if (letter == 'b') {
		for (const char *text = next_argument(); going && *text;)
			going = show_literal(&text, ESCAPE_HEX | ESCAPE_ZERO);
	} else if (letter == 's' || letter == 'c') {
		const char *text = next_argument();

		show_bytes(conversion, text, letter == 'c' ? 1 : strlen(text));
	} else {
		snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags,
		         integer ? "ll" : "L", letter);
		if (integer)
			out_format(format, conversion->width, conversion->precision,
			           next_integer(letter == 'd' || letter == 'i'));
		else
			out_format(format, conversion->width, conversion->precision, next_real());
	}
	return going;
}

/* Returns false after \c. */
static bool show_format(const char *format)
{
	bool going = true;

	while (going && *format) {
		if (*format != '%') {
			going = show_literal(&format, ESCAPE_HEX);
		} else if (*++format == '%') {
			out_char(*format++);
		} else {
			struct conversion conversion = conversion_scan(&format);

			going = show_conversion(&conversion);
		}
	}
	return going;
}

int main(int argc, char **argv)
{
	int first = 1 + (argc > 1 && !strcmp(argv[1], "--"));

	if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "--version")))
		options_parse(argv, "", "FORMAT [ARGUMENT...]");
	if (first >= argc)
		die("missing format");
	arguments = argv + first + 1;
	for (char **before = NULL; before != arguments && (!before || *arguments);) {
		before = arguments;
		if (!show_format(argv[first]))
			return finish();
	}
	if (*arguments)
		notice("warning: the format does not use '%s'", *arguments);
	return finish();
}
