#include "build/capture/make_tool.h"

#include "base/file.h"

#include <regex.h>
#include <stdint.h>
#include <string.h>

static bool has_line(const char *text, const char *pattern)
{
	regex_t regex;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
		return false;
	bool found = regexec(&regex, text, 0, nullptr, 0) == 0;
	regfree(&regex);
	return found;
}

enum make_kind make_tool_needed(const char *text)
{
	if (has_line(text, "^\\.[ \t]*(-?s?include|if|ifn?def|ifn?make|for|undef)[ \t<\"(!]|"
	                   "^\\.PATH|^[^#]*\\$[({](\\.(CURDIR|OBJDIR|TARGET|IMPSRC|ALLSRC)|"
	                   "[A-Za-z_]+:([RTHEQ]|[MNSC][^=)}]*)[:)}])"))
		return MAKE_BSD;
	if (has_line(text, "^ *(ifn?eq|ifn?def|define|override|vpath)[ \t(]|^[^#\t]*%.*:|"
	                   "^[^#]*\\$([({][a-z-]+ |\\(CURDIR|[<^])"))
		return MAKE_GNU;
	return MAKE_ANY;
}

/* Only GNU make knows --version, and only BSD make knows -V. MAKE_ANY for neither. */
static enum make_kind identify(struct capture_context *context, const struct words *command)
{
	struct region *region = context->region;

	for (enum make_kind kind = MAKE_GNU; kind <= MAKE_BSD; kind++) {
		struct process query = { .log = path_join(region, context->work, "make.log") };

		words_add(region, &query.environment, "MAKEFLAGS");
		words_add_all(region, &query.argv, command);
		if (kind == MAKE_GNU)
			words_add(region, &query.argv, "--version");
		else
			WORDS_ADD(region, &query.argv, "-r", "-f", "/dev/null", "-V", "MAKE");
		pid_t pid = process_start(region, &query);
		if (pid < 0 || process_wait(pid) != 0)
			continue;
		const char *answer = file_read(region, query.log, SIZE_MAX, nullptr);
		if (kind == MAKE_BSD || (answer && strstr(answer, "GNU")))
			return kind;
	}
	return MAKE_ANY;
}

static const struct make_tool *examine(struct capture_context *context, struct make_tools *tools,
                                       size_t index)
{
	struct region *region = context->region;
	struct make_tool *tool = &tools->known[index];
	const char *name = tools->candidates.items[index];

	if (tool->command.count)
		return tool;
	if (process_find(region, name))
		words_add(region, &tool->command, name);
	else
		tool->command = words_split(region, name);
	if (!tool->command.count)
		return tool;
	const char *path = process_find(region, tool->command.items[0]);
	if (path) {
		tool->command.items[0] = path_absolute(region, path);
		tool->kind = identify(context, &tool->command);
	}
	return tool;
}

const struct make_tool *make_tool_find(struct capture_context *context, struct make_tools *tools,
                                       struct place place, const char *makefile,
                                       enum make_kind needed)
{
	const char *named = getenv("MAKE");
	const struct make_tool *other = nullptr;

	if (!tools->known) {
		WORDS_ADD(context->region, &tools->candidates, named ? named : "", "make", "bmake",
		          "gmake");
		tools->known =
			REGION_ARRAY(context->region, struct make_tool, tools->candidates.count);
	}
	for (size_t i = 0; i < tools->candidates.count; i++) {
		const struct make_tool *tool = examine(context, tools, i);

		if (i == 0 && tool->command.count && tool->kind == MAKE_ANY) {
			diag_error(context->diag, place, "MAKE is '%s', which is no working make",
			           named);
			return nullptr;
		}
		if (tool->kind != MAKE_ANY && (needed == MAKE_ANY || tool->kind == needed))
			return tool;
		if (tool->kind == MAKE_BSD)
			other = tool;
	}
	/* BSD make reads some of what looks like GNU's language, but not the other way round. */
	if (other)
		return other;
	diag_error(context->diag, place, "%s needs %s, which is not installed", makefile,
	           needed == MAKE_BSD ? "BSD make" : "make");
	diag_note(context->diag, "install the package %s, or name it in MAKE",
	          needed == MAKE_BSD ? "bmake" : "make");
	return nullptr;
}

void make_tool_add_options(struct region *region, const struct make_tool *tool,
                           const struct words *options, struct words *argv)
{
	VEC_EACH (option, options) {
		const char *name = tool->kind == MAKE_GNU ? text_after(*option, "-D") : nullptr;

		if (name && !*name && option[1])
			name = *++option;
		words_add(region, argv,
		          !name               ? *option
		          : strchr(name, '=') ? name
		                              : region_printf(region, "%s=1", name));
	}
}

const char *make_tool_escape(struct region *region, const char *text)
{
	struct words parts = {};

	for (char *rest = region_strdup(region, text); rest;)
		words_add(region, &parts, strsep(&rest, "$"));
	return words_join(region, &parts, "$$");
}
