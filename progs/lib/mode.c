#include "mode.h"

static mode_t class_bits(char letter)
{
	return letter == 'u'   ? 04700
	       : letter == 'g' ? 02070
	       : letter == 'o' ? 01007
	       : letter == 'a' ? 07777
	                       : 0;
}

/* Reads what follows an operator: letters of "rwxXst", or one class to copy from. */
static mode_t permissions_scan(const char **text, mode_t mode, bool folder)
{
	static const char letters[] = "rwxXst";
	const mode_t bits[] = { 0444, 0222, 0111, folder || mode & 0111 ? 0111 : 0, 06000, 01000 };
	mode_t result = 0;

	if (**text != 'a' && class_bits(**text)) {
		mode &= class_bits(*(*text)++) & 0777;
		return ((mode | mode >> 3 | mode >> 6) & 7) * 0111;
	}
	for (const char *letter; **text && (letter = strchr(letters, **text)); ++*text)
		result |= bits[letter - letters];
	return result;
}

static bool is_operator(char c)
{
	return c == '+' || c == '-' || c == '=';
}

mode_t mode_apply(const char *text, mode_t old, mode_t mask)
{
	bool folder = S_ISDIR(old);
	/* A folder keeps its set-ID bits unless they are named, or five digits are given. */
	mode_t kept = folder ? 06000 : 0, mode = old & 07777;
	const char *at = text;
	count_t octal;

	if (number_scan(&at, 8, &octal) && !*at && octal <= 07777)
		return octal | (at - text < 5 ? mode & kept : 0);
	for (at = text;; at++) {
		mode_t who = 0;

		while (class_bits(*at))
			who |= class_bits(*at++);
		if (!is_operator(*at))
			break;
		while (is_operator(*at)) {
			char sign = *at++;
			mode_t bits = permissions_scan(&at, mode, folder) & (who ? who : ~mask);

			if (sign == '=')
				mode &= ~(who ? who : 07777) | kept;
			mode = sign == '-' ? mode & ~bits : mode | bits;
		}
		if (!*at)
			return mode;
		if (*at != ',')
			break;
	}
	die("invalid mode '%s'", text);
}

mode_t mode_mask(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return mask;
}

mode_t mode_option(mode_t old)
{
	return option['m'] ? mode_apply(option_value['m'], old, umask(0)) : old & 07777;
}
