#include "lib/escape.h"

/* Anything but a run of -n, -e and -E is text to print, as POSIX asks of echo. */
static bool is_options(const char *word)
{
	if (word[0] != '-' || !word[1])
		return false;
	while (*++word)
		if (*word != 'n' && *word != 'e' && *word != 'E')
			return false;
	return true;
}

int main(int argc, char **argv)
{
	bool newline = true, escapes = false, going = true;
	char first[512];
	struct buffer text = BUFFER_ON(first);
	int i = 1;

	for (; i < argc && is_options(argv[i]); i++) {
		for (const char *letter = argv[i] + 1; *letter; letter++) {
			if (*letter == 'n')
				newline = false;
			else
				escapes = *letter == 'e';
		}
	}
	for (; i < argc && going; i++) {
		if (escapes)
			going = escape_expand(&text, argv[i]);
		else
			buffer_add_text(&text, argv[i]);
		if (going && i + 1 < argc)
			buffer_add_text(&text, " ");
	}
	if (going && newline)
		buffer_add_text(&text, "\n");
	out_through(text.data, text.size);
	buffer_free(&text);
	return finish();
}
