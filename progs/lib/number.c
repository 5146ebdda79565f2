#include "prog.h"

bool number_scan(const char **text, unsigned base, count_t *value)
{
	const char *start = *text;

	for (*value = 0;; ++*text) {
		unsigned letter = (**text | 0x20) - 'a';
		unsigned digit = is_digit(**text) ? **text - '0' + 0u
		                 : letter < 6     ? letter + 10
		                                  : base;

		if (digit >= base)
			return *text != start;
		if (*value > (COUNT_MAX - digit) / base)
			return false;
		*value = *value * base + digit;
	}
}

bool number_parse(const char *text, count_t most, count_t *value)
{
	return number_scan(&text, 10, value) && !*text && *value <= most;
}

count_t number_or_die(const char *text, count_t most)
{
	count_t value;

	if (!number_parse(text, most, &value))
		die("invalid number '%s'", text);
	return value;
}

static count_t unit_scan(const char **text)
{
	static const char powers[] = "KMGTPE";
	const char *power = **text ? strchr(powers, **text & ~0x20) : NULL;
	count_t unit = 1, base = 1024;

	if (**text == 'c' || **text == 'w' || **text == 'b') {
		char letter = *(*text)++;
		return letter == 'c' ? 1 : letter == 'w' ? 2 : 512;
	}
	if (!power || !*power)
		return 1;
	if (*++*text == 'B') {
		base = 1000;
		*text += 1;
	} else if (!strncmp(*text, "iB", 2)) {
		*text += 2;
	}
	for (long i = 0; i <= power - powers; i++)
		unit *= base;
	return unit;
}

count_t size_or_die(const char *text)
{
	long long product = 1;
	count_t factor;

	for (const char *at = text; number_scan(&at, 10, &factor); at++) {
		if (__builtin_mul_overflow(product, factor, &product) ||
		    __builtin_mul_overflow(product, unit_scan(&at), &product))
			break;
		if (!*at)
			return product;
		if (*at != 'x')
			break;
	}
	die("invalid number '%s'", text);
}

bool seconds_scan(const char **text, struct timespec *value)
{
	count_t whole = 0;

	if (!(**text == '.' && is_digit((*text)[1])) && !number_scan(text, 10, &whole))
		return false;
	*value = (struct timespec){ .tv_sec = whole };
	if (**text == '.' || **text == ',')
		for (long scale = 100000000; is_digit(*++*text); scale /= 10)
			value->tv_nsec += (**text - '0') * scale;
	return true;
}

char *number_text(char room[NUMBER_ROOM], count_t value)
{
	char *at = room + NUMBER_ROOM - 1;

	*at = '\0';
	do
		*--at = '0' + value % 10;
	while (value /= 10);
	return at;
}

char *number_human(char room[NUMBER_ROOM], count_t bytes)
{
	if (bytes < 1024)
		return number_text(room, bytes);
	const char *suffix = "KMGTPE";
	count_t unit = 1024;
	for (; (bytes - 1) / unit >= 1023; suffix++)
		unit *= 1024;
	unsigned tenths = bytes / unit * 10 + (bytes % unit * 10 + unit - 1) / unit;
	if (tenths < 100)
		snprintf(room, NUMBER_ROOM, "%u.%u%c", tenths / 10, tenths % 10, *suffix);
	else
		snprintf(room, NUMBER_ROOM, "%u%c", (tenths + 9) / 10, *suffix);
	return room;
}
