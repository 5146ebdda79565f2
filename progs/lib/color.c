#include "color.h"

#include <strings.h>

bool color_wanted(const char *when, bool capable)
{
	int choice = option_choice(when, "always,yes,force,auto,tty,if-tty,never,no,none") / 3;

	return choice == 0 || (choice == 1 && capable && isatty(STDOUT_FILENO));
}

static struct color find(const char *palette, const char *name, bool by_suffix)
{
	struct color found = { 0 };
	size_t length = strlen(name);

	for (const char *at = palette; *at; at += *at == ':') {
		size_t size = strcspn(at, "=:");
		bool fits = by_suffix ? *at == '*' && size - 1 <= length &&
		                                !strncasecmp(at + 1, name + length - (size - 1),
		                                             size - 1)
		                      : size == length && !memcmp(at, name, size);

		at += size + (at[size] == '=');
		size = strcspn(at, ":");
		if (fits)
			found = (struct color){ at, size };
		at += size;
	}
	return found;
}

struct color color_find(const char *palette, const char *key)
{
	return find(palette, key, false);
}

struct color color_find_suffix(const char *palette, const char *name)
{
	return find(palette, name, true);
}

void color_set(struct color color)
{
	out_text("\033[");
	out_bytes(color.text, color.size);
	out_char('m');
}
