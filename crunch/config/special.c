/* What may follow "special PROG". */
#include "base/file.h"
#include "config/parser.h"
#include "config/paths.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

static void read_srcdir(struct parser *parser)
{
	const struct config_options *options = &parser->config->options;
	const char *path = parser->args.items[0];
	const char *from_top = path_join(parser->region, options->top, path);

	/* OpenBSD's -D does not apply here and NetBSD's does; with neither chosen, look. */
	if (options->top && options->dialect != DIALECT_OPENBSD &&
	    (options->dialect == DIALECT_NETBSD || file_is_folder(from_top)))
		parser->program->srcdir = from_top;
	else
		parser->program->srcdir = parser_path(parser, path);
	parser->program->srcdir_place = parser->line->place;
}

static void read_objdir(struct parser *parser)
{
	parser->program->objdir = parser_path(parser, parser->args.items[0]);
}

/* A second line adds to the list in NetBSD, and replaces it elsewhere. */
static void start_list(struct parser *parser, struct words *list)
{
	if (!list->count || parser->config->options.dialect == DIALECT_NETBSD)
		return;
	diag_warning(parser->diag, parser->line->place, "this replaces the earlier %s of '%s'",
	             parser->line->words.items[2], parser->program->name);
	*list = (struct words){};
}

static void read_objs(struct parser *parser)
{
	start_list(parser, &parser->program->objs);
	words_add_all(parser->region, &parser->program->objs, &parser->args);
}

static void read_objpaths(struct parser *parser)
{
	start_list(parser, &parser->program->objpaths);
	VEC_EACH (path, &parser->args)
		words_add(parser->region, &parser->program->objpaths, parser_path(parser, *path));
	parser->program->objpaths_place = parser->line->place;
}

static void read_buildopts(struct parser *parser)
{
	start_list(parser, &parser->program->buildopts);
	words_add_all(parser->region, &parser->program->buildopts, &parser->args);
}

static void read_objvar(struct parser *parser)
{
	const char *name = parser->args.items[0], *end = name;

	while (isalnum((unsigned char)*end) || (*end && strchr("_-.+", *end)))
		end++;
	if (*end || end == name)
		diag_error(parser->diag, parser->line->place, "'%s' is no name of a make variable",
		           name);
	parser->program->objvar = name;
}

static void read_mf_name(struct parser *parser)
{
	parser->program->makefile = parser->args.items[0];
}

static void read_ident(struct parser *parser)
{
	parser->program->ident = parser->args.items[0];
}

static void read_keep(struct parser *parser)
{
	words_add_all(parser->region, &parser->program->keep, &parser->args);
}

static void read_lib(struct parser *parser)
{
	paths_add_arguments(parser->region, parser->diag, parser->line, &parser->args,
	                    &parser->program->lib);
}

static void read_from(struct parser *parser)
{
	parser->program->from = parser->args.items[0];
	parser->program->from_place = parser->line->place;
}

static void read_privileged(struct parser *parser)
{
	parser->program->privileged = true;
}

static void read_dir(struct parser *parser)
{
	struct declared *declared = map_get(&parser->declared, parser->program->name);
	const char *folder = path_clean(parser->region, parser->args.items[0]);
	bool fits = folder && *folder && strlen(folder) + 1 + NAME_MAX < PATH_MAX;

	for (const char *at = folder; fits && *at; at++)
		fits = !iscntrl((unsigned char)*at);
	if (fits)
		declared->folder = folder;
	else
		diag_error(parser->diag, parser->line->place,
		           "the folder of '%s' must be a path below the install folder, as sbin is",
		           parser->program->name);
}

const struct directive special_directives[] = {
	{ "srcdir", "DIR", read_srcdir },      { "objpaths", "FILE...", read_objpaths },
	{ "lib", "[WORD...]", read_lib },      { "from", "PACKAGE[:OUTPUT]", read_from },
	{ "dir", "FOLDER", read_dir },         { "privileged", "", read_privileged },
	{ "objdir", "DIR", read_objdir },      { "objs", "OBJECT...", read_objs },
	{ "objvar", "VARIABLE", read_objvar }, { "buildopts", "[WORD...]", read_buildopts },
	{ "mf_name", "FILE", read_mf_name },   { "ident", "IDENTIFIER", read_ident },
	{ "keep", "SYMBOL...", read_keep },    { "keepsymbols", "SYMBOL...", read_keep },
	{ "lib_int", "ARCHIVE...", read_lib }, {},
};
