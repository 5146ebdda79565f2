/* What the files of the config stage share while lines become a config. */
#pragma once

#include "base/map.h"
#include "config/config.h"
#include "config/lines.h"

enum { CONFIG_MAX_PROGRAMS = 20000, CONFIG_MAX_NAMES = 100000 };

/* What only the parser needs to know of a program. */
struct declared {
	size_t index;
	bool named;         /* its own name has been claimed */
	const char *folder; /* special dir */
};

struct parser {
	struct region *region;
	struct diag *diag;
	struct config *config;
	struct map declared; /* a program's name to its struct declared */
	struct map claimed;  /* a name to its index in config->names, by map_number */
	bool has_cflags, has_ldflags;
	bool stopped; /* by a limit */

	/* The line being read, the words after its keyword, and the program that it is about. */
	const struct config_line *line;
	struct words args;
	struct config_program *program;
};

struct directive {
	const char *keyword;
	const char *operands; /* as the manual writes them: "DIR [ARG...]" */
	void (*apply)(struct parser *parser);
};

/* Both end with a zeroed entry. The second holds what may follow "special PROG". */
extern const struct directive directives[], special_directives[];

/* Applies the table's directive that words[0] names to the rest of the words. */
void parser_dispatch(struct parser *parser, const struct directive *table, const char **words,
                     size_t count);
/* Sets parser->program, or warns that the line is about an undeclared program. */
[[nodiscard]] bool parser_select(struct parser *parser, const char *name);
/* The arguments from the given one on. */
struct words parser_rest(const struct parser *parser, size_t first);
const char *parser_path(struct parser *parser, const char *path);

void names_declare(struct parser *parser, const char *name);
/* Gives parser->program a name, with leading arguments if args is not empty. */
void names_claim(struct parser *parser, const char *name, struct words args);
/* Gives each name its folder, and drops the programs that lost all their names to others. */
void names_finish(struct parser *parser);
