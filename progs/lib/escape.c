#include "escape.h"

long long escape_digits(const char **text, unsigned base, size_t most)
{
	char digits[9] = { 0 };
	const char *end = digits;
	count_t value;

	memcpy(digits, *text, strnlen(*text, most));
	number_scan(&end, base, &value);
	*text += end - digits;
	return end == digits ? -1 : (long long)value;
}

int escape_scan(const char **text, int flags)
{
	static const char letters[] = "\\abfnrtve";
	const char *at = *text, *letter = *at ? strchr(letters, *at) : NULL;
	int byte;

	if (letter && (*at != 'e' || flags & ESCAPE_HEX)) {
		byte = (unsigned char)"\\\a\b\f\n\r\t\v\033"[letter - letters];
		at++;
	} else if (*at == 'x' && flags & ESCAPE_HEX) {
		at++;
		byte = escape_digits(&at, 16, 2);
	} else {
		at += flags & ESCAPE_ZERO && at[0] == '0' && at[1] >= '0' && at[1] <= '7';
		byte = escape_digits(&at, 8, 3);
	}
	if (byte < 0)
		return -1;
	*text = at;
	return byte & 0xff;
}

bool escape_expand(struct buffer *result, const char *text)
{
	while (*text) {
		char c = *text++;

		if (c == '\\' && *text == 'c')
			return false;
		int byte = c == '\\' ? escape_scan(&text, ESCAPE_ZERO | ESCAPE_HEX) : -1;
		if (byte >= 0)
			c = byte;
		buffer_add(result, &c, 1);
	}
	return true;
}
