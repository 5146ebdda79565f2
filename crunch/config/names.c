/* Programs and the names that lead to them. */
#include "config/parser.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

/* A name becomes a file in the install folder, and a line of --list. */
static bool check_name(struct parser *parser, const char *name)
{
	const char *fault = nullptr;

	if (strlen(name) > NAME_MAX)
		fault = "it is over 255 bytes long";
	else if (TEXT_IS(name, "", ".", "..") || strchr(name, '/'))
		fault = "it must be a file's name, with no folder";
	for (const char *at = name; *at; at++)
		if (iscntrl((unsigned char)*at))
			return diag_error(parser->diag, parser->line->place,
			                  "a name holds the control character 0x%02x", *at);
	return !fault || diag_error(parser->diag, parser->line->place,
	                            "'%.64s' cannot be a name: %s", name, fault);
}

static bool check_room(struct parser *parser, size_t count, size_t limit, const char *what)
{
	if (count >= limit && !parser->stopped)
		diag_error(parser->diag, parser->line->place,
		           "more than %zu %s, which is the limit", limit, what);
	parser->stopped |= count >= limit;
	return !parser->stopped;
}

void names_declare(struct parser *parser, const char *name)
{
	struct config *config = parser->config;

	if (map_get(&parser->declared, name) ||
	    !check_room(parser, config->programs.count, CONFIG_MAX_PROGRAMS, "programs") ||
	    !check_name(parser, name))
		return;
	struct declared *declared = REGION_NEW(parser->region, struct declared);
	declared->index = config->programs.count;
	map_put(parser->region, &parser->declared, name, declared);
	VEC_PUSH(parser->region, &config->programs,
	         (struct config_program){ .name = name, .place = parser->line->place });
}

/* BSD searches its table in the order of the programs, so the earlier program gets the name. */
static void settle(struct parser *parser, struct config_name *held, const struct config_name *claim)
{
	const struct config_program *programs = parser->config->programs.items;

	if (claim->program == held->program) {
		if (claim->args.count)
			*held = *claim;
		return;
	}
	bool wins = claim->program < held->program;
	diag_warning(parser->diag, claim->place, "the name '%s' is claimed twice; it runs %s",
	             claim->name, programs[wins ? claim->program : held->program].name);
	diag_note(parser->diag, "%s:%u gives it to %s", held->place.file, held->place.line,
	          programs[held->program].name);
	if (wins)
		*held = *claim;
}

void names_claim(struct parser *parser, const char *name, struct words args)
{
	struct config *config = parser->config;
	struct config_name claim = { name, parser->line->place,
		                     parser->program - config->programs.items, args, nullptr };

	if (!check_room(parser, config->listed.count, CONFIG_MAX_NAMES, "names") ||
	    !check_name(parser, name))
		return;
	words_add(parser->region, &config->listed, name);
	size_t index = map_number(parser->region, &parser->claimed, name, strlen(name));
	if (index < config->names.count)
		settle(parser, &config->names.items[index], &claim);
	else
		VEC_PUSH(parser->region, &config->names, claim);
}

void names_finish(struct parser *parser)
{
	struct config *config = parser->config;
	struct config_program *programs = config->programs.items;
	bool *has_name = REGION_ARRAY(parser->region, bool, config->programs.count);
	size_t *moved_to = REGION_ARRAY(parser->region, size_t, config->programs.count), kept = 0;

	VEC_EACH (name, &config->names) {
		const struct declared *declared =
			map_get(&parser->declared, programs[name->program].name);

		name->folder = declared->folder ? declared->folder : "bin";
		has_name[name->program] = true;
	}
	for (size_t i = 0; i < config->programs.count; i++) {
		moved_to[i] = kept;
		if (has_name[i] || programs[i].keep.count)
			programs[kept++] = programs[i];
		else
			diag_warning(parser->diag, programs[i].place,
			             "no name runs the program '%s', so it is left out",
			             programs[i].name);
	}
	config->programs.count = kept;
	VEC_EACH (name, &config->names)
		name->program = moved_to[name->program];
}
