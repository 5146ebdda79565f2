/*
 * BSD configs have no quoting, and names such as it's are ordinary there. So a quote counts only
 * where it opens a word or an option's value, and only if its partner ends a word.
 */
#include "config/lines.h"

#include "base/file.h"
#include "base/map.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

struct line_reader {
	struct region *region;
	struct diag *diag;
	struct config_text *text;
	struct map files; /* real path to a flag: still being read */
	size_t bytes, words;
};

struct scanner {
	char *at;
	bool shell_escapes; /* a backslash protects a quote or a space, as in flags for a shell */
	bool unclosed[2];   /* no partner is left on this line for ' or " */
};

static bool ends_word(char c)
{
	return !c || c == '#' || isspace((unsigned char)c);
}

static bool is_escape(const char *at, char quote)
{
	return quote == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

/* The partner of the quote that the scanner is at, or null. */
static const char *find_partner(struct scanner *scanner)
{
	char quote = *scanner->at;

	if ((quote != '"' && quote != '\'') || scanner->unclosed[quote == '"'])
		return nullptr;
	for (const char *at = scanner->at + 1; *at; at += 1 + is_escape(at, quote))
		if (*at == quote && ends_word(at[1]))
			return at;
	scanner->unclosed[quote == '"'] = true;
	return nullptr;
}

static bool may_open_quote(const char *word, size_t length)
{
	return length == 0 || word[length - 1] == '=' || (length == 2 && word[0] == '-');
}

/* Unquotes a word in place, and returns its length. */
static size_t scan_word(struct scanner *scanner)
{
	char *word = scanner->at;
	size_t length = 0;

	for (; !ends_word(*scanner->at); scanner->at++) {
		const char *partner =
			may_open_quote(word, length) ? find_partner(scanner) : nullptr;

		if (partner) {
			while (++scanner->at < partner) {
				scanner->at += is_escape(scanner->at, *partner);
				word[length++] = *scanner->at;
			}
			continue;
		}
		if (scanner->shell_escapes && scanner->at[0] == '\\' && scanner->at[1] &&
		    strchr("\"' ", scanner->at[1]))
			scanner->at++;
		word[length++] = *scanner->at;
	}
	return length;
}

static struct words split_line(struct region *region, char *line)
{
	struct scanner scanner = { .at = line };
	struct words words = {};

	for (char after = ' '; after && after != '#'; scanner.at++) {
		char *word = scanner.at;

		if (ends_word(*word)) {
			after = *word;
			continue;
		}
		size_t length = scan_word(&scanner);
		after = *scanner.at;
		word[length] = '\0';
		words_add(region, &words, word);
		if (words.count == 1)
			scanner.shell_escapes =
				TEXT_IS(word, "cc", "cflags", "ldflags", "package", "buildopts");
	}
	return words;
}

static bool read_file(struct line_reader *reader, const char *path, struct place from,
                      unsigned depth);

/* Beside the including file, else in the current folder, else among the installed configs. */
static bool include(struct line_reader *reader, const struct config_line *line, unsigned depth)
{
	if (line->words.count != 2)
		return diag_error(reader->diag, line->place, "expected: include FILE");
	if (depth == CONFIG_MAX_DEPTH)
		return diag_error(reader->diag, line->place, "includes nest more than %d deep",
		                  CONFIG_MAX_DEPTH);
	const char *name = line->words.items[1];
	const char *places[] = { path_join(reader->region, line->file->folder, name), name,
		                 path_of_data(reader->region, name) };

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (file_is_regular(places[i]))
			return read_file(reader, places[i], line->place, depth + 1);
	return read_file(reader, places[0], line->place, depth + 1);
}

static char *read_text(struct line_reader *reader, const char *path, struct place from)
{
	size_t size;
	char *text = file_read(reader->region, path, CONFIG_MAX_BYTES - reader->bytes, &size);

	if (!text && errno == EFBIG)
		diag_error(reader->diag, IN_FILE(path), "the config is over the limit of %d MiB",
		           CONFIG_MAX_BYTES >> 20);
	else if (!text && from.line)
		diag_error(reader->diag, from, "cannot include %s: %m", path);
	else if (!text)
		diag_error(reader->diag, from, "cannot read the config: %m");
	if (!text)
		return nullptr;
	if (strlen(text) != size) {
		bool wide = text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff");

		diag_error(reader->diag, IN_FILE(path), "not a config: %s",
		           wide ? "it is UTF-16; save it as UTF-8" : "it holds a NUL byte");
		return nullptr;
	}
	reader->bytes += size;
	return text + text_mark_length(text);
}

static bool read_file(struct line_reader *reader, const char *path, struct place from,
                      unsigned depth)
{
	struct region *region = reader->region;
	const char *real = path_real(region, path), *folder = path_folder(region, path);
	bool *reading = map_get(&reader->files, real);

	/* A second include of a file adds nothing. */
	if (reading)
		return !*reading || diag_error(reader->diag, from, "%s includes itself", path);
	char *rest = read_text(reader, path, from);
	if (!rest)
		return false;
	reading = REGION_NEW(region, bool);
	map_put(region, &reader->files, real, reading);
	words_add(region, &reader->text->files, path);

	struct config_file *file = REGION_NEW(region, struct config_file);
	bool here = strcmp(path_real(region, folder), path_real(region, ".")) == 0;
	*file = (struct config_file){ path, here ? nullptr : folder, .included = depth > 0 };

	const char *newline = strchr(rest, '\n') ? "\n" : "\r";
	bool ok = *reading = true;
	for (unsigned number = 1; ok && rest; number++) {
		struct config_line line = { file,
			                    { path, number },
			                    split_line(region, strsep(&rest, newline)) };

		reader->words += line.words.count;
		if (reader->words > CONFIG_MAX_WORDS)
			ok = diag_error(reader->diag, line.place,
			                "more than %d words, which is the limit", CONFIG_MAX_WORDS);
		else if (line.words.count && strcmp(line.words.items[0], "include") == 0)
			ok = include(reader, &line, depth);
		else if (line.words.count)
			VEC_PUSH(region, &reader->text->lines, line);
	}
	*reading = false;
	return ok;
}

bool lines_read(struct region *region, struct diag *diag, const char *path,
                struct config_text *text)
{
	struct line_reader reader = { .region = region, .diag = diag, .text = text };

	return read_file(&reader, path, IN_FILE(path), 0);
}
