#include "config/parser.h"

#include "config/nearest.h"
#include "config/paths.h"

#include <string.h>

struct words parser_rest(const struct parser *parser, size_t first)
{
	struct words rest = {};

	words_add_list(parser->region, &rest, parser->args.items + first);
	return rest;
}

const char *parser_path(struct parser *parser, const char *path)
{
	if (!*path)
		diag_error(parser->diag, parser->line->place, "a path is empty");
	return paths_resolve(parser->region, parser->diag, parser->line, path);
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
static bool count_fits(struct region *region, const char *operands, size_t count)
{
	struct words parts = words_split(region, operands);
	size_t required = 0;

	VEC_EACH (part, &parts)
		required += **part != '[';
	return count >= required && (count <= parts.count || strstr(operands, "..."));
}

static void report_unknown(struct parser *parser, const struct directive *table, bool special,
                           const char *word)
{
	struct words keywords = {};

	diag_error(parser->diag, parser->line->place, "unknown %s '%.64s'",
	           special ? "special keyword" : "directive", word);
	for (; table->keyword; table++)
		words_add(parser->region, &keywords, table->keyword);
	const char *nearest = nearest_word(word, &keywords);
	if (nearest)
		diag_note(parser->diag, "did you mean '%s'?", nearest);
	else
		diag_note(parser->diag, "known: %s", words_join(parser->region, &keywords, " "));
}

void parser_dispatch(struct parser *parser, const struct directive *table, const char **words,
                     size_t count)
{
	const struct directive *directive = table;
	/* What follows "special PROG" is the only directive that does not start its line. */
	bool special = words != parser->line->words.items;

	while (directive->keyword && strcmp(directive->keyword, words[0]) != 0)
		directive++;
	parser->args = (struct words){ words + 1, count - 1, count - 1 };
	if (!directive->keyword)
		report_unknown(parser, table, special, words[0]);
	else if (!count_fits(parser->region, directive->operands, count - 1))
		diag_error(parser->diag, parser->line->place, "expected: %s%s%s%s",
		           special ? "special PROG " : "", directive->keyword,
		           *directive->operands ? " " : "", directive->operands);
	else
		directive->apply(parser);
}
