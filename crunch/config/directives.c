/* The directives that speak of the whole binary. */
#include "base/file.h"
#include "config/parser.h"
#include "config/paths.h"

#include <string.h>

static void add_arguments(struct parser *parser, struct words *list)
{
	paths_add_arguments(parser->region, parser->diag, parser->line, &parser->args, list);
}

static void read_progs(struct parser *parser)
{
	VEC_EACH (name, &parser->args) {
		struct declared *declared = map_get(&parser->declared, *name);

		if (declared && !declared->named && parser_select(parser, *name)) {
			declared->named = true;
			names_claim(parser, *name, (struct words){});
		}
	}
}

static void read_ln(struct parser *parser)
{
	struct words names = parser_rest(parser, 1);

	if (parser_select(parser, parser->args.items[0]))
		VEC_EACH (name, &names)
			names_claim(parser, *name, (struct words){});
}

static void read_alias(struct parser *parser)
{
	if (parser_select(parser, parser->args.items[1]))
		names_claim(parser, parser->args.items[0], parser_rest(parser, 2));
}

static void read_special(struct parser *parser)
{
	if (parser_select(parser, parser->args.items[0]))
		parser_dispatch(parser, special_directives, parser->args.items + 1,
		                parser->args.count - 1);
}

static struct config_srcdir find_folder(struct parser *parser, const char *path)
{
	const struct config *config = parser->config;
	struct config_srcdir folder = { .place = parser->line->place,
		                        .after_package =
		                                config->packages.count || config->links.count };

	if (config->options.top && !parser->line->file->included)
		folder.path = path_join(parser->region, config->options.top, path);
	else
		folder.path =
			paths_candidates(parser->region, parser->line, path, &folder.fallback);
	if (!file_is_folder(folder.path) && !folder.fallback)
		diag_warning(parser->diag, folder.place, "there is no folder %s", folder.path);
	return folder;
}

static void read_srcdirs(struct parser *parser)
{
	VEC_EACH (path, &parser->args) {
		struct config_srcdir folder = find_folder(parser, *path);

		VEC_PUSH(parser->region, &parser->config->search, folder);
		WORDS_ADD(parser->region, &parser->config->srcdirs, folder.path, folder.fallback);
	}
}

static void read_libdirs(struct parser *parser)
{
	VEC_EACH (path, &parser->args) {
		struct config_srcdir folder = find_folder(parser, *path);

		WORDS_ADD(parser->region, &parser->config->libdirs, folder.path, folder.fallback);
	}
}

static void read_libs(struct parser *parser)
{
	add_arguments(parser, &parser->config->libs);
}

static void read_libs_so(struct parser *parser)
{
	add_arguments(parser, &parser->config->libs_so);
}

static void read_buildopts(struct parser *parser)
{
	words_add_all(parser->region, &parser->config->buildopts, &parser->args);
}

static void read_cc(struct parser *parser)
{
	struct words *cc = &parser->config->cc;

	*cc = (struct words){};
	parser->config->cc_place = parser->line->place;
	VEC_EACH (word, &parser->args) {
		bool is_path = **word != '-' && strchr(*word, '/') && !strchr(*word, '=');

		words_add(parser->region, cc,
		          is_path ? path_absolute(parser->region, parser_path(parser, *word))
		                  : *word);
	}
}

static void read_libc(struct parser *parser)
{
	if (!TEXT_IS(parser->args.items[0], "musl", "default"))
		diag_error(parser->diag, parser->line->place, "expected: libc musl|default");
	parser->config->musl = strcmp(parser->args.items[0], "musl") == 0;
	parser->config->libc_place = parser->line->place;
}

static void read_cflags(struct parser *parser)
{
	parser->has_cflags = true;
	add_arguments(parser, &parser->config->cflags);
}

static void read_ldflags(struct parser *parser)
{
	parser->has_ldflags = true;
	add_arguments(parser, &parser->config->ldflags);
}

static void read_linkopts(struct parser *parser)
{
	add_arguments(parser, &parser->config->ldflags);
}

static struct config_package package_of_line(struct parser *parser)
{
	return (struct config_package){ parser_path(parser, parser->args.items[0]),
		                        parser->line->place, parser_rest(parser, 1) };
}

static void read_package(struct parser *parser)
{
	VEC_PUSH(parser->region, &parser->config->packages, package_of_line(parser));
}

static void read_links(struct parser *parser)
{
	VEC_PUSH(parser->region, &parser->config->links, package_of_line(parser));
}

static void read_bench(struct parser *parser)
{
	VEC_PUSH(parser->region, &parser->config->benches,
	         (struct config_bench){ parser->line->place, parser_rest(parser, 0) });
}

static void read_arena(struct parser *parser)
{
	if (!TEXT_IS(parser->args.items[0], "on", "off"))
		diag_error(parser->diag, parser->line->place, "expected: arena on|off");
	parser->config->no_arena = strcmp(parser->args.items[0], "off") == 0;
}

static void read_profile(struct parser *parser)
{
	parser->config->profile = parser_path(parser, parser->args.items[0]);
	parser->config->profile_place = parser->line->place;
}

const struct directive directives[] = {
	{ "progs", "PROG...", read_progs },
	{ "srcdirs", "DIR...", read_srcdirs },
	{ "libs", "WORD...", read_libs },
	{ "ln", "PROG NAME...", read_ln },
	{ "special", "PROG KEYWORD [WORD...]", read_special },
	{ "alias", "NAME PROG [ARG...]", read_alias },
	{ "cc", "WORD...", read_cc },
	{ "libc", "musl|default", read_libc },
	{ "cflags", "[FLAG...]", read_cflags },
	{ "ldflags", "[FLAG...]", read_ldflags },
	{ "package", "DIR [ARG...]", read_package },
	{ "links", "FILE", read_links },
	{ "include", "FILE", nullptr }, /* replaced while the lines are read */
	{ "bench", "NAME [ARG...]", read_bench },
	{ "arena", "on|off", read_arena },
	{ "profile", "FILE", read_profile },
	{ "libs_so", "WORD...", read_libs_so },
	{ "libdirs", "DIR...", read_libdirs },
	{ "buildopts", "WORD...", read_buildopts },
	{ "libs_int", "ARCHIVE...", read_libs },
	{ "linkopts", "FLAG...", read_linkopts },
	{},
};
