#include "build/recorder/invocation.h"

#include "base/file.h"
#include "build/package/notes.h"

#include <string.h>

static bool is_probe_path(const char *path)
{
	return text_after(path_base(path), "conftest") || strstr(path, "/CMakeFiles/CMakeTmp") ||
	       strstr(path, "/CMakeFiles/CMakeScratch") || strstr(path, "/CompilerId") ||
	       strstr(path, "/meson-private") || strcmp(path, "/dev/null") == 0;
}

static void note_dependencies(struct invocation *call, const struct argument *flag)
{
	if (TEXT_IS(flag->option, "-MF", "-Wp,-MD,", "-Wp,-MMD,"))
		call->dependencies = flag->value;
	else if (TEXT_IS(flag->option, "-MD", "-MMD") && !call->dependencies)
		call->dependencies = "";
}

static void choose_action(struct invocation *call, uint32_t kinds)
{
	bool has_c = false, has_other = false;

	if (kinds & KIND(QUERY) || !(kinds & (KIND(SOURCE) | KIND(INPUT) | KIND(LIBRARY))))
		return;
	call->action = kinds & KIND(STOP)      ? ACTION_COMPILE
	               : kinds & KIND(PARTIAL) ? ACTION_LIBRARY
	                                       : ACTION_PROGRAM;
	VEC_EACH (argument, &call->arguments) {
		const char *word = argument->word, *language = argument->language;
		bool is_stdin = TEXT_IS(word, "-", "/dev/stdin");

		if (argument->kind == ARGUMENT_SOURCE || argument->kind == ARGUMENT_INPUT)
			call->is_probe |= is_stdin || is_probe_path(word);
		if (argument->kind != ARGUMENT_SOURCE)
			continue;
		bool is_c = language ? strcmp(language, "c") == 0 : text_ends_with(word, ".c");
		*(is_c && !is_stdin ? &has_c : &has_other) = true;
	}
	call->is_c = has_c && !has_other;
}

struct invocation invocation_parse(struct region *region, const char *folder, char **argv)
{
	struct invocation call = {};
	uint32_t kinds = 0;

	words_add_list(region, &call.words, (const char *const *)argv);
	/* Builds delete their response files. One that is missing is for the compiler to report. */
	if (arguments_expand(region, nullptr, &call.words, &(struct words){}))
		kinds = KIND(QUERY);
	struct arguments arguments = arguments_parse(region, &call.words);
	VEC_EACH (argument, &arguments) {
		kinds |= 1U << argument->kind;
		if (argument->kind == ARGUMENT_OUTPUT)
			call.output = argument->value;
		else if (argument->kind != ARGUMENT_LANGUAGE && argument->kind != ARGUMENT_STOP)
			VEC_PUSH(region, &call.arguments, *argument);
		note_dependencies(&call, argument);
	}
	call.is_probe = getenv(PROBING_VARIABLE) || is_probe_path(folder) ||
	                (call.output && is_probe_path(call.output));
	choose_action(&call, kinds);
	return call;
}
