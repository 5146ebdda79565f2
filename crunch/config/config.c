/* Two passes over the lines: the first declares the programs, so that order does not matter. */
#include "base/file.h"
#include "config/parser.h"
#include "config/paths.h"

#include <string.h>

enum { MAX_ERRORS = 20 };

/* A variable stands for a line in the current folder. */
static void read_variable(struct parser *parser, const char *variable, const char *keyword)
{
	static const struct config_file here = {};
	const char *value = getenv(variable);
	struct words words = words_split(parser->region, value ? value : "");
	struct config_line *line = REGION_NEW(parser->region, struct config_line);

	*line = (struct config_line){ .file = &here, .place = IN_FILE(variable) };
	words_add(parser->region, &line->words, keyword);
	words_add_all(parser->region, &line->words, &words);
	parser->line = line;
	if (words.count)
		parser_dispatch(parser, directives, line->words.items, line->words.count);
}

static void apply_defaults(struct parser *parser)
{
	struct config *config = parser->config;

	if (!config->cc.count)
		read_variable(parser, "CC", "cc");
	if (!config->cc.count) {
		words_add(parser->region, &config->cc, "cc");
		config->cc_place = IN_FILE(config->path);
	}
	if (!parser->has_cflags)
		read_variable(parser, "CFLAGS", "cflags");
	if (!parser->has_ldflags)
		read_variable(parser, "LDFLAGS", "ldflags");
}

/* An object given twice is an error to a linker, where BSD drops the repeat. Archives may recur. */
static void drop_repeats(struct region *region, struct words *list, const struct words *shared)
{
	struct words kept = {};
	struct map seen = {};

	VEC_EACH (word, shared)
		if (text_after(*word, "-l") && (*word)[2])
			map_put(region, &seen, *word, *word);
	VEC_EACH (word, list) {
		if (!map_get(&seen, *word))
			words_add(region, &kept, *word);
		if (text_ends_with(*word, ".o"))
			map_put(region, &seen, *word, *word);
	}
	*list = kept;
}

static void tidy_lists(struct region *region, struct config *config)
{
	const struct words none = {};

	drop_repeats(region, &config->libs, &config->libs_so);
	VEC_EACH (program, &config->programs) {
		drop_repeats(region, &program->objs, &none);
		drop_repeats(region, &program->objpaths, &none);
	}
}

static const char *name_of(struct region *region, const char *path)
{
	const char *base = path_base(path);
	bool has_suffix = text_ends_with(base, ".conf") && strcmp(base, ".conf") != 0;

	return has_suffix ? region_copy(region, base, strlen(base) - strlen(".conf")) : base;
}

static bool may_go_on(struct parser *parser, unsigned errors_before)
{
	if (!parser->stopped && parser->diag->errors - errors_before >= MAX_ERRORS) {
		diag_error(parser->diag, IN_FILE(parser->config->path), "too many errors");
		parser->stopped = true;
	}
	return !parser->stopped;
}

struct config *config_read_with(struct region *region, struct diag *diag, const char *path,
                                const struct config_options *options)
{
	struct config *config = REGION_NEW(region, struct config);
	struct parser parser = { .region = region, .diag = diag, .config = config };
	struct config_text text = {};
	unsigned errors = diag->errors;

	if (!lines_read(region, diag, path, &text))
		return nullptr;
	*config = (struct config){ .path = path,
		                   .name = name_of(region, path),
		                   .files = text.files,
		                   .options = *options };
	VEC_EACH (line, &text.lines) {
		parser.line = line;
		if (strcmp(line->words.items[0], "progs") == 0)
			for (size_t i = 1; i < line->words.count && may_go_on(&parser, errors); i++)
				names_declare(&parser, line->words.items[i]);
	}
	VEC_EACH (line, &text.lines) {
		parser.line = line;
		if (may_go_on(&parser, errors))
			parser_dispatch(&parser, directives, line->words.items, line->words.count);
	}
	if (diag->errors == errors && !config->programs.count) {
		diag_error(diag, IN_FILE(path), "the config names no programs");
		diag_note(diag, "list them on a line such as: progs cat ls");
	}
	if (diag->errors != errors)
		return nullptr;
	apply_defaults(&parser);
	names_finish(&parser);
	tidy_lists(region, config);
	return config;
}

bool config_has_file(const struct config *config, const char *path)
{
	VEC_EACH (file, &config->files)
		if (path_same(path, *file))
			return true;
	return false;
}

struct config *config_read(struct region *region, struct diag *diag, const char *path)
{
	return config_read_with(region, diag, path, &(struct config_options){});
}
