#include "build/package/record.h"

#include "base/file.h"
#include "base/map.h"
#include "build/package/digest.h"

#include <ctype.h>
#include <string.h>

#define SIGNATURE "crunchgen-links"
#define BLANKS " \t\r"

struct record_parser {
	struct region *region;
	struct diag *diag;
	struct record *record;
	struct place place, link_place;
	const char *base;
	bool has_signature;
	struct link_line link; /* the one being read, if it has an output */
};

/* Undoes \\ and \xNN in place. */
static bool unescape(char *text)
{
	char *out = text;

	for (; *text; text++) {
		if (*text != '\\' || *++text == '\\') {
			*out++ = *text;
			continue;
		}
		if (*text != 'x' || !isxdigit((unsigned char)text[1]) ||
		    !isxdigit((unsigned char)text[2]))
			return false;
		char byte = (char)strtol((char[]){ text[1], text[2], 0 }, nullptr, 16);
		if (!byte)
			return false;
		*out++ = byte;
		text += 2;
	}
	*out = 0;
	return true;
}

static bool finish_link(struct record_parser *parser)
{
	struct link_line link = parser->link;

	if (!link.output)
		return true;
	const char *missing = !link.folder         ? "folder"
	                      : !link.driver.count ? "driver"
	                      : !link.args.count   ? "arg"
	                                           : nullptr;
	if (missing)
		return diag_error(parser->diag, parser->link_place,
		                  "the link of '%.200s' has no '%s' line", link.output, missing);
	link.output = path_join(parser->region, link.folder, link.output);
	VEC_PUSH(parser->region, &parser->record->links, link);
	parser->link = (struct link_line){};
	return true;
}

static bool not_a_record(struct record_parser *parser)
{
	diag_error(parser->diag, parser->place, "not a link record: it should begin with '%s %d'",
	           SIGNATURE, RECORD_VERSION);
	diag_note(parser->diag, "to make one: crunchgen record -o FILE -- COMMAND...");
	return false;
}

static bool take_signature(struct record_parser *parser, const char *keyword, const char *value)
{
	if (strcmp(keyword, SIGNATURE) != 0)
		return not_a_record(parser);
	if (strcmp(value, region_printf(parser->region, "%d", RECORD_VERSION)) != 0)
		return diag_error(
			parser->diag, parser->place,
			"this link record has version '%.20s', and crunchgen reads version %d",
			value, RECORD_VERSION);
	return parser->has_signature = true;
}

static bool take_line(struct record_parser *parser, const char *keyword, char *value)
{
	struct link_line *link = &parser->link;

	/* A repeated signature lets cat join records. */
	if (!parser->has_signature || strcmp(keyword, SIGNATURE) == 0)
		return take_signature(parser, keyword, value);
	if (!TEXT_IS(keyword, "link", "folder", "digest", "driver", "arg"))
		return diag_error(
			parser->diag, parser->place,
			"unknown keyword '%.40s': expected link, folder, digest, driver or arg",
			keyword);
	if (!unescape(value))
		return diag_error(parser->diag, parser->place,
		                  "bad escape: write \\\\ for a backslash, or \\x01 to \\xff");
	if (!*value && strcmp(keyword, "arg") != 0)
		return diag_error(parser->diag, parser->place, "'%s' needs a value", keyword);
	if (strcmp(keyword, "link") == 0) {
		if (!finish_link(parser))
			return false;
		link->output = value;
		parser->link_place = parser->place;
	} else if (!link->output) {
		return diag_error(parser->diag, parser->place, "'%s' before any 'link' line",
		                  keyword);
	} else if (strcmp(keyword, "folder") == 0) {
		link->folder = path_join(parser->region, parser->base, value);
	} else if (strcmp(keyword, "digest") == 0) {
		link->digest = value;
	} else {
		words_add(parser->region, *keyword == 'd' ? &link->driver : &link->args, value);
	}
	return true;
}

bool record_parse(struct region *region, struct diag *diag, const char *path, const char *text,
                  size_t size, struct record *record)
{
	struct record_parser parser = { .region = region, .diag = diag, .record = record };

	parser.place = IN_FILE(path);
	parser.base = path_folder(region, path_absolute(region, path));
	if (!size || memchr(text, 0, size))
		return not_a_record(&parser);
	char *rest = region_copy(region, text, size);
	rest += text_mark_length(rest);
	while (rest) {
		char *line = strsep(&rest, "\n");

		parser.place.line++;
		line += strspn(line, BLANKS);
		for (size_t end = strlen(line); end && strchr(BLANKS, line[end - 1]);)
			line[--end] = 0;
		if (!*line || *line == '#')
			continue;
		char *value = line + strcspn(line, BLANKS);
		if (*value)
			*value++ = 0;
		if (!take_line(&parser, line, value + strspn(value, BLANKS)))
			return false;
	}
	return parser.has_signature ? finish_link(&parser) : not_a_record(&parser);
}

bool record_read(struct region *region, struct diag *diag, struct place place, const char *path,
                 struct record *record)
{
	size_t size;
	const char *text = file_read(region, path, RECORD_MAX_BYTES, &size);

	if (!text)
		return diag_error(diag, place, "cannot read the link record %s: %m", path);
	return record_parse(region, diag, path, text, size, record);
}

static void write_line(FILE *stream, const char *keyword, const char *value)
{
	fprintf(stream, "%s ", keyword);
	for (const char *at = value; *at; at++) {
		unsigned char byte = *at;

		if (byte == '\\')
			fputs("\\\\", stream);
		else if (byte < ' ' || (byte == ' ' && (at == value || !at[1])))
			fprintf(stream, "\\x%02x", byte);
		else
			fputc(byte, stream);
	}
	fputc('\n', stream);
}

bool record_write(struct region *region, struct diag *diag, const char *path,
                  const struct record *record)
{
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return diag_error(diag, IN_FILE(path), "cannot write: %m");
	fprintf(stream, "%s %d\n", SIGNATURE, RECORD_VERSION);
	VEC_EACH (link, &record->links) {
		fputc('\n', stream);
		write_line(stream, "link", link->output);
		write_line(stream, "folder", link->folder);
		if (link->digest)
			write_line(stream, "digest", link->digest);
		VEC_EACH (word, &link->driver)
			write_line(stream, "driver", *word);
		VEC_EACH (word, &link->args)
			write_line(stream, "arg", *word);
	}
	if (fclose(stream) != 0)
		return diag_error(diag, IN_FILE(path), "cannot write: %m");
	region_defer(region, free, text);
	const char *old = file_is_regular(path) ? file_read(region, path, size, nullptr) : nullptr;
	return (old && strcmp(old, text) == 0) || file_write(region, diag, path, text, size, 0666);
}

static int compare_links(const void *left, const void *right)
{
	const struct link_line *a = left, *b = right;

	return strcmp(a->output, b->output);
}

void record_tidy(struct region *region, struct record *record)
{
	struct map last = {};
	struct record kept = {};

	VEC_EACH (link, &record->links)
		map_put(region, &last, link->output, link);
	VEC_EACH (link, &record->links)
		if (map_get(&last, link->output) == link)
			VEC_PUSH(region, &kept.links, *link);
	VEC_SORT(&kept.links, compare_links);
	*record = kept;
}

bool record_is_overtaken(struct region *region, const struct link_line *link)
{
	const char *present = link->digest ? digest_of_program(region, link->output) : nullptr;

	/* Older records have only the first half of a digest. */
	return present && !text_after(present, link->digest);
}
