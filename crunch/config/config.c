/* Two passes over the lines: the first declares the programs, so that order does not matter. */
#include "base/file.h"
#include "config/nearest.h"
#include "config/parser.h"
#include "config/paths.h"

#include <string.h>

enum { MAX_ERRORS = 20 };

struct words parser_rest(const struct parser *parser, size_t first)
{
	struct words rest = {};

	words_add_list(parser->arena, &rest, parser->args.items + first);
	return rest;
}

const char *parser_path(struct parser *parser, const char *path)
{
	if (!*path)
		diag_error(parser->diag, parser->line->place, "a path is empty");
	return paths_resolve(parser->arena, parser->diag, parser->line, path);
}

bool parser_select(struct parser *parser, const char *name)
{
	const struct declared *declared = map_get(&parser->declared, name);
	bool quiet = parser->diag->quiet;

	if (declared) {
		parser->program = &parser->config->programs.items[declared->index];
		return true;
	}
	parser->diag->quiet = quiet && !parser->config->options.insistent;
	diag_warning(parser->diag, parser->line->place,
	             "no progs line declares '%.255s', so this line is ignored", name);
	parser->diag->quiet = quiet;
	return false;
}

/* The operands' description is also their grammar. */
static bool count_fits(struct arena *arena, const char *operands, size_t count)
{
	struct words parts = words_split(arena, operands);
	size_t required = 0;

	VEC_EACH (part, &parts)
		required += **part != '[';
	return count >= required && (count <= parts.count || strstr(operands, "..."));
}

static void report_unknown(struct parser *parser, const struct directive *table, const char *word)
{
	struct words keywords = {};

	diag_error(parser->diag, parser->line->place, "unknown %s '%.64s'",
	           table == directives ? "directive" : "special keyword", word);
	for (; table->keyword; table++)
		words_add(parser->arena, &keywords, table->keyword);
	const char *nearest = nearest_word(word, &keywords);
	if (nearest)
		diag_note(parser->diag, "did you mean '%s'?", nearest);
	else
		diag_note(parser->diag, "known: %s", words_join(parser->arena, &keywords, " "));
}

void parser_dispatch(struct parser *parser, const struct directive *table, const char **words,
                     size_t count)
{
	const struct directive *directive = table;

	while (directive->keyword && strcmp(directive->keyword, words[0]) != 0)
		directive++;
	parser->args = (struct words){ words + 1, count - 1, count - 1 };
	if (!directive->keyword)
		report_unknown(parser, table, words[0]);
	else if (!count_fits(parser->arena, directive->operands, count - 1))
		diag_error(parser->diag, parser->line->place, "expected: %s%s%s%s",
		           table == directives ? "" : "special PROG ", directive->keyword,
		           *directive->operands ? " " : "", directive->operands);
	else
		directive->apply(parser);
}

/* A variable stands for a line in the current folder. */
static void read_variable(struct parser *parser, const char *variable, const char *keyword)
{
	static const struct config_file here = {};
	const char *value = getenv(variable);
	struct words words = words_split(parser->arena, value ? value : "");
	struct config_line *line = ARENA_NEW(parser->arena, struct config_line);

	*line = (struct config_line){ .file = &here, .place = IN_FILE(variable) };
	words_add(parser->arena, &line->words, keyword);
	words_add_all(parser->arena, &line->words, &words);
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
		words_add(parser->arena, &config->cc, "cc");
		config->cc_place = IN_FILE(config->path);
	}
	if (!parser->has_cflags)
		read_variable(parser, "CFLAGS", "cflags");
	if (!parser->has_ldflags)
		read_variable(parser, "LDFLAGS", "ldflags");
}

/* An object given twice is an error to a linker, where BSD drops the repeat. Archives may recur. */
static void drop_repeats(struct arena *arena, struct words *list, const struct words *shared)
{
	struct words kept = {};
	struct map seen = {};

	VEC_EACH (word, shared)
		if (text_after(*word, "-l") && (*word)[2])
			map_put(arena, &seen, *word, *word);
	VEC_EACH (word, list) {
		if (!map_get(&seen, *word))
			words_add(arena, &kept, *word);
		if (text_ends_with(*word, ".o"))
			map_put(arena, &seen, *word, *word);
	}
	*list = kept;
}

static void tidy_lists(struct arena *arena, struct config *config)
{
	const struct words none = {};

	drop_repeats(arena, &config->libs, &config->libs_so);
	VEC_EACH (program, &config->programs) {
		drop_repeats(arena, &program->objs, &none);
		drop_repeats(arena, &program->objpaths, &none);
	}
}

static const char *name_of(struct arena *arena, const char *path)
{
	const char *base = path_base(path);
	bool has_suffix = text_ends_with(base, ".conf") && strcmp(base, ".conf") != 0;

	return has_suffix ? arena_copy(arena, base, strlen(base) - strlen(".conf")) : base;
}

static bool may_go_on(struct parser *parser, unsigned errors_before)
{
	if (!parser->stopped && parser->diag->errors - errors_before >= MAX_ERRORS) {
		diag_error(parser->diag, IN_FILE(parser->config->path), "too many errors");
		parser->stopped = true;
	}
	return !parser->stopped;
}

struct config *config_read_with(struct arena *arena, struct diag *diag, const char *path,
                                const struct config_options *options)
{
	struct config *config = ARENA_NEW(arena, struct config);
	struct parser parser = { .arena = arena, .diag = diag, .config = config };
	struct config_text text = {};
	unsigned errors = diag->errors;

	if (!lines_read(arena, diag, path, &text))
		return nullptr;
	*config = (struct config){
		.path = path, .name = name_of(arena, path), .files = text.files, .options = *options
	};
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
	tidy_lists(arena, config);
	return config;
}

bool config_has_file(const struct config *config, const char *path)
{
	VEC_EACH (file, &config->files)
		if (path_same(path, *file))
			return true;
	return false;
}

struct config *config_read(struct arena *arena, struct diag *diag, const char *path)
{
	return config_read_with(arena, diag, path, &(struct config_options){});
}
