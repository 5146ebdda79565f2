#include "split.h"

/* A word has no data until something, even an empty quotation, has started it. */
static void end_word(struct buffer *word, struct buffer *words)
{
	if (word->data)
		buffer_add(words, &word->data, sizeof word->data);
	*word = (struct buffer){ 0 };
}

/* `text` follows a '$'. Returns what follows the variable. */
static const char *add_variable(const char *text, struct buffer *word)
{
	const char *end = text + (*text == '{');
	struct buffer name = { 0 };

	while (is_letter(*end) || *end == '_' || (is_digit(*end) && end > text + 1))
		end++;
	if (*text != '{' || *end != '}' || end == text + 1)
		die("-S expands only ${NAME}, and not $%s", text);
	buffer_add(&name, text + 1, end - text - 1);
	const char *value = getenv(name.data);
	if (value)
		buffer_add_text(word, value);
	buffer_free(&name);
	return end + 1;
}

static char escaped(char letter)
{
	static const char letters[] = "\"#$'\\_fnrtv", bytes[] = "\"#$'\\ \f\n\r\t\v";
	const char *found = letter ? strchr(letters, letter) : NULL;

	if (!found)
		die("invalid escape '\\%.1s' in -S", &letter);
	return bytes[found - letters];
}

void split_words(const char *text, struct buffer *words)
{
	struct buffer word = { 0 };
	char quote = 0;

	while (*text) {
		char c = *text++;
		bool escape = c == '\\' && (quote != '\'' || *text == '\\' || *text == '\'');

		if (!quote && ((c == '#' && !word.data) || (escape && *text == 'c')))
			break;
		if (!quote && (strchr(" \t\n\v\f\r", c) || (escape && *text == '_'))) {
			text += escape;
			end_word(&word, words);
		} else if (quote ? c == quote : c == '\'' || c == '"') {
			quote = quote ? 0 : c;
			buffer_add_text(&word, "");
		} else if (c == '$' && quote != '\'') {
			text = add_variable(text, &word);
		} else {
			c = escape ? escaped(*text++) : c;
			buffer_add(&word, &c, 1);
		}
	}
	if (quote)
		die("a quotation in -S has no end");
	end_word(&word, words);
}
