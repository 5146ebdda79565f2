#include "base/words.h"

#include <ctype.h>
#include <string.h>

void words_add(struct region *region, struct words *words, const char *word)
{
	VEC_PUSH(region, words, word);
	words->items[words->count] = nullptr;
}

void words_add_all(struct region *region, struct words *words, const struct words *more)
{
	for (size_t i = 0, count = more->count; i < count; i++)
		words_add(region, words, more->items[i]);
}

void words_add_list(struct region *region, struct words *words, const char *const *list)
{
	while (*list)
		words_add(region, words, *list++);
}

static int by_text(const void *one, const void *other)
{
	return strcmp(*(const char *const *)one, *(const char *const *)other);
}

void words_sort(struct words *words)
{
	VEC_SORT(words, by_text);
}

bool words_contain(const struct words *words, const char *word)
{
	VEC_EACH (item, words)
		if (strcmp(*item, word) == 0)
			return true;
	return false;
}

char *words_join(struct region *region, const struct words *words, const char *separator)
{
	size_t size = 1;

	VEC_EACH (item, words)
		size += strlen(*item) + strlen(separator);
	char *text = region_alloc(region, size, 1), *end = text;
	VEC_EACH (item, words)
		end = stpcpy(item == words->items ? end : stpcpy(end, separator), *item);
	return text;
}

struct words words_split_checked(struct region *region, const char *text, bool *closed)
{
	struct words words = {};
	char *out = region_alloc(region, strlen(text) + 1, 1), quote = 0;

	for (;;) {
		*closed = !quote;
		while (isspace((unsigned char)*text))
			text++;
		if (!*text)
			return words;
		words_add(region, &words, out);
		for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
			bool escapes = !quote || (quote == '"' && strchr("\"\\$`", text[1]));

			if (*text == '\\' && text[1] && escapes)
				*out++ = *++text;
			else if (*text == quote)
				quote = 0;
			else if (!quote && (*text == '"' || *text == '\''))
				quote = *text;
			else
				*out++ = *text;
		}
		out++;
	}
}

struct words words_split(struct region *region, const char *text)
{
	bool closed;

	return words_split_checked(region, text, &closed);
}

const char *text_quote(struct region *region, const char *word)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";

	if (*word && !word[strspn(word, plain)])
		return word;
	char *quoted = region_alloc(region, 4 * strlen(word) + 3, 1), *out = quoted;
	*out++ = '\'';
	for (; *word; word++) {
		if (*word == '\'')
			out = stpcpy(out, "'\\'");
		*out++ = *word;
	}
	*out = '\'';
	return quoted;
}

char *words_quote(struct region *region, const struct words *words)
{
	struct words quoted = {};

	VEC_EACH (item, words)
		words_add(region, &quoted, text_quote(region, *item));
	return words_join(region, &quoted, " ");
}

const char *text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : nullptr;
}

size_t text_mark_length(const char *text)
{
	const char *rest = text_after(text, "\xef\xbb\xbf");

	return rest ? rest - text : 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool text_in_list(const char *text, const char *const *list)
{
	for (; *list; list++)
		if (strcmp(text, *list) == 0)
			return true;
	return false;
}
