/* NAME.mk, in the language that GNU make and BSD make share, and NAME.c. */
#include "base/file.h"
#include "base/map.h"
#include "build/capture/make_tool.h"
#include "cli/bsd.h"

#include <ctype.h>
#include <string.h>

static bool is_plain_target(const char *name)
{
	for (const char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("_-+./", *at))
			return false;
	return *name != '.' && *name != '-';
}

/* BSD's rule: '-' becomes '_', and other punctuation goes. */
static const char *identifier_of(struct region *region, const struct config_program *program)
{
	char *identifier = region_strdup(region, program->ident ? program->ident : program->name);
	char *out = identifier;

	for (const char *at = identifier; *at; at++)
		if (isalnum((unsigned char)*at) || *at == '_' || *at == '-')
			*out++ = *at == '-' ? '_' : *at;
	*out = '\0';
	return identifier;
}

/* The other targets that BSD's build scripts ask for. */
static void write_synonyms(struct region *region, FILE *stream, const struct bsd_request *request,
                           const struct config *config)
{
	const char *binary = request->binary;
	struct map seen = {};

	if (is_plain_target(binary) &&
	    !TEXT_IS(binary, "all", "objs", "exe", "clean", "realclean", "subclean"))
		fprintf(stream, ".PHONY: %s %s.crunched\n%s %s.crunched: exe\n", binary, binary,
		        binary, binary);
	fputs("realclean subclean: clean\n", stream);
	VEC_EACH (program, &config->programs) {
		const char *identifier = identifier_of(region, program);

		if (!map_get(&seen, identifier))
			fprintf(stream, "%s_make: objs\n", identifier);
		map_put(region, &seen, identifier, "");
	}
}

static bool write_makefile(struct region *region, struct diag *diag,
                           const struct bsd_request *request, const struct config *config)
{
	static const char *const steps[] = { "objs", "exe", "clean" };
	const char *header = request->options.header;
	const char *tool =
		path_absolute(region, path_join(region, path_of_tools(region), "crunchgen"));
	struct words arguments = {};
	struct output output;

	words_add_all(region, &arguments, &request->repeated);
	WORDS_ADD(region, &arguments, "-e", request->binary, "--", request->config_path);
	const char *rest = make_tool_escape(region, words_quote(region, &arguments));
	if (strchr(rest, '\n') || strchr(tool, '\n'))
		return diag_error(diag, IN_FILE(request->makefile),
		                  "a makefile cannot hold a path or option with a newline");
	if (header && strpbrk(header, " \t#$:;=%*?[\\\"<"))
		return diag_error(
			diag, IN_FILE(header),
			"make cannot include a path with a space or one of #$:;=%%*?[\\\"<");
	if (!output_open(region, diag, &output, request->makefile, 0666))
		return false;
	fputs("# Written by crunchgen, for GNU make or BSD make. Each step reads the config "
	      "afresh.\n"
	      "all: exe\n",
	      output.stream);
	if (header)
		fprintf(output.stream, "include %s\n", header);
	fputs(".PHONY: all objs exe clean realclean subclean\n"
	      "# BSD make is to stay in this folder and share its jobs; GNU make ignores these "
	      "two.\n"
	      ".OBJDIR: .\n.MAKE: objs exe\n\n",
	      output.stream);
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		fprintf(output.stream, "%s:\n\t@MAKE=\"$${MAKE:-$(MAKE)}\" %s%s --step %s %s\n\n",
		        steps[i],
		        header ? "CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' " : "",
		        make_tool_escape(region, text_quote(region, tool)), steps[i], rest);
	write_synonyms(region, output.stream, request, config);
	return output_commit(diag, &output);
}

static void write_string(FILE *stream, const char *text)
{
	fputc('"', stream);
	for (const unsigned char *at = (const unsigned char *)text; *at; at++)
		fprintf(stream, isprint(*at) && !strchr("\"\\?", *at) ? "%c" : "\\%03o", *at);
	fputc('"', stream);
}

static bool write_table(struct region *region, struct diag *diag, const struct bsd_request *request,
                        const struct config *config)
{
	struct output output;

	if (!output_open(region, diag, &output, request->c_file, 0666))
		return false;
	fputs("/*\n"
	      " * Written by crunchgen: each name and the program that it runs. The binary has\n"
	      " * a table of its own, so editing this file does not change it.\n"
	      " */\n"
	      "const struct crunched_name {\n"
	      "\tconst char *name, *program;\n"
	      "} crunched_names[] = {\n",
	      output.stream);
	VEC_EACH (name, &config->names) {
		fputs("\t{ ", output.stream);
		write_string(output.stream, name->name);
		fputs(", ", output.stream);
		write_string(output.stream, config->programs.items[name->program].name);
		fputs(" },\n", output.stream);
	}
	fputs("\t{ 0, 0 },\n};\n", output.stream);
	return output_commit(diag, &output);
}

bool bsd_write_files(struct region *region, struct diag *diag, const struct bsd_request *request,
                     const struct config *config)
{
	return write_makefile(region, diag, request, config) &&
	       write_table(region, diag, request, config);
}
