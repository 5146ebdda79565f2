#include "lib/escape.h"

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
		return (unsigned char)text[1];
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
		return (unsigned char)text[1];
	errno = 0;
	long double value = strtold(text, &end);
	check_number(text, end);
	return value;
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

static struct conversion conversion_scan(const char **format)
{
	struct conversion conversion = { .precision = -1 };
	const char *at = *format;

	for (size_t count = 0; *at && strchr("-+ #0'", *at); at++)
		if (*at != '\'' && !strchr(conversion.flags, *at))
			conversion.flags[count++] = *at;
	conversion.width = size_scan(&at);
	if (*at == '.') {
		at++;
		conversion.precision = size_scan(&at);
	}
	at += strspn(at, "hlLjtz");
	if (!*at || !strchr("bcsdiouxXaAeEfFgG", *at))
		die("invalid conversion '%%%.*s'", (int)(at + 1 - *format), *format);
	conversion.letter = *at;
	*format = at + 1;
	return conversion;
}

/* Not by snprintf, because %b and %c may give a NUL. */
static void show_bytes(const struct conversion *conversion, const char *data, size_t size)
{
	bool left = conversion->width < 0 || strchr(conversion->flags, '-');
	size_t width = abs(conversion->width);

	if (conversion->letter != 'c' && conversion->precision >= 0 &&
	    size > (size_t)conversion->precision)
		size = conversion->precision;
	int padding = width > size ? width - size : 0;
	out_padded("", left ? 0 : padding);
	out_bytes(data, size);
	out_padded("", left ? padding : 0);
}

/* Returns false after \c. */
static bool show_conversion(const struct conversion *conversion)
{
	char letter = conversion->letter, format[20], first[256];
	bool integer = strchr("diouxX", letter), going = true;

	if (letter == 'b') {
		struct buffer text = BUFFER_ON(first);

		going = escape_expand(&text, next_argument());
		show_bytes(conversion, text.data, text.size);
		buffer_free(&text);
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
	while (*format) {
		int c = (unsigned char)*format++;

		if (c == '%' && *format != '%') {
			struct conversion conversion = conversion_scan(&format);

			if (!show_conversion(&conversion))
				return false;
			continue;
		}
		if (c == '\\' && *format == 'c')
			return false;
		if (c == '%' || (c == '\\' && *format == '"')) {
			c = (unsigned char)*format++;
		} else if (c == '\\') {
			int byte = escape_scan(&format, ESCAPE_HEX);

			c = byte < 0 ? c : byte;
		}
		out_char(c);
	}
	return true;
}

int main(int argc, char **argv)
{
	int first = 1 + (argc > 1 && !strcmp(argv[1], "--"));

	if (first >= argc)
		die("missing format");
	arguments = argv + first + 1;
	for (char **before = NULL; before != arguments && (!before || *arguments);) {
		before = arguments;
		if (!show_format(argv[first]))
			break;
	}
	return finish();
}
