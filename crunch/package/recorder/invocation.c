#include "package/recorder/invocation.h"

#include "base/file.h"
#include "package/notes.h"

#include <string.h>

enum { MAX_RESPONSE_DEPTH = 16, MAX_RESPONSE_BYTES = 64 << 20 };

static bool takes_operand(const char *flag)
{
	return TEXT_IS(flag, "-o", "-x", "-I", "-D", "-U", "-A", "-B", "-L", "-l", "-T", "-u", "-e",
	               "-z", "-MF", "-MT", "-MQ", "-MJ", "-include", "-imacros", "-isystem",
	               "-idirafter", "-iquote", "-iprefix", "-iwithprefix", "-iwithprefixbefore",
	               "-isysroot", "-imultilib", "-include-pch", "-Xlinker", "-Xassembler",
	               "-Xpreprocessor", "-Xclang", "-mllvm", "-target", "-specs", "--sysroot",
	               "--param", "-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-wrapper",
	               "-rpath", "--config");
}

static bool stops_early(const char *flag)
{
	return TEXT_IS(flag, "-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "--version",
	               "--help", "-dumpmachine", "-dumpversion", "-dumpfullversion", "-dumpspecs",
	               "-cc1", "-cc1as", "-Wl,--version", "-Wl,--help") ||
	       text_after(flag, "-print-") || text_after(flag, "--print-");
}

static bool is_source(const char *path)
{
	const char *dot = strrchr(path_base(path), '.');

	return dot && TEXT_IS(dot + 1, "c", "i", "cc", "cp", "cxx", "cpp", "CPP", "c++", "C", "ii",
	                      "s", "S", "sx", "m", "mm", "f", "f90", "F", "F90");
}

static enum argument_kind kind_of_flag(const char *flag)
{
	if (flag[1] == 'M' || text_after(flag, "-Wp,-M"))
		return ARGUMENT_DEPENDENCY;
	if (strchr("lLTz", flag[1]) || text_after(flag, "-Wl,") || text_after(flag, "-fuse-ld=") ||
	    TEXT_IS(flag, "-Xlinker", "-u", "-e", "-static", "-static-pie", "-pie", "-no-pie",
	            "-rdynamic", "-shared", "-r", "-s", "-rpath"))
		return ARGUMENT_LINK_FLAG;
	return ARGUMENT_FLAG;
}

/* Builds delete their response files, so the words are taken out now. */
static void expand(struct arena *arena, struct words *words, const char *word, const char *lead,
                   int depth)
{
	const char *name = text_after(word, "@");

	if (!name && !lead && (name = text_after(word, "-Wl,@")))
		lead = "-Xlinker";
	const char *text = name && depth < MAX_RESPONSE_DEPTH
	                           ? file_read(arena, name, MAX_RESPONSE_BYTES, NULL)
	                           : NULL;
	if (!text) {
		if (lead && depth)
			words_add(arena, words, lead);
		words_add(arena, words, word);
		return;
	}
	struct words inner = words_split(arena, text);
	VEC_EACH (item, &inner)
		expand(arena, words, *item, lead, depth + 1);
}

static bool is_probe_path(const char *path)
{
	return text_after(path_base(path), "conftest") || strstr(path, "/CMakeFiles/CMakeTmp") ||
	       strstr(path, "/CMakeFiles/CMakeScratch") || strstr(path, "/CompilerId") ||
	       strstr(path, "/meson-private") || strcmp(path, "/dev/null") == 0;
}

static void note_dependencies(struct invocation *call, const struct argument *flag)
{
	const char *file = text_after(flag->word, "-MF");

	if (file || (file = text_after(flag->word, "-Wp,-MD,")) ||
	    (file = text_after(flag->word, "-Wp,-MMD,")))
		call->dependencies = flag->operand ? flag->operand : file;
	else if (TEXT_IS(flag->word, "-MD", "-MMD") && !call->dependencies)
		call->dependencies = "";
}

static void choose_action(struct invocation *call, bool compiles_only)
{
	bool has_input = false, is_library = false, reads_stdin = false;

	VEC_EACH (argument, &call->arguments) {
		const char *word = argument->word;

		if (stops_early(word))
			return;
		if (argument->kind == ARGUMENT_SOURCE || argument->kind == ARGUMENT_INPUT) {
			has_input = true;
			reads_stdin |= TEXT_IS(word, "-", "/dev/stdin");
			call->is_probe |= is_probe_path(word);
		}
		has_input |= text_after(word, "-l") != NULL;
		is_library |= TEXT_IS(word, "-shared", "--shared", "-r", "-Wl,-r", "-Wl,-shared");
	}
	if (!has_input)
		return;
	call->action = compiles_only ? ACTION_COMPILE
	               : is_library  ? ACTION_LIBRARY
	                             : ACTION_PROGRAM;
	call->is_probe |= reads_stdin;
}

struct invocation invocation_parse(struct arena *arena, const char *folder, char **argv)
{
	struct invocation call = { 0 };
	const char *language = NULL;
	bool compiles_only = false;

	for (; *argv; argv++)
		expand(arena, &call.words, *argv, NULL, 0);
	for (size_t i = 0; i < call.words.count; i++) {
		const char *word = call.words.items[i];
		struct argument argument = { .word = word };

		if (word[0] != '-' || !word[1]) {
			argument.kind =
				language || is_source(word) ? ARGUMENT_SOURCE : ARGUMENT_INPUT;
			argument.language = language;
			VEC_PUSH(arena, &call.arguments, argument);
			continue;
		}
		if (takes_operand(word) && i + 1 < call.words.count)
			argument.operand = call.words.items[++i];
		const char *value = argument.operand ? argument.operand : word + 2;
		argument.kind = kind_of_flag(word);
		if (word[1] == 'o')
			call.output = value;
		else if (word[1] == 'x')
			language = strcmp(value, "none") == 0 ? NULL : value;
		else if (strcmp(word, "-c") == 0)
			compiles_only = true;
		else
			VEC_PUSH(arena, &call.arguments, argument);
		note_dependencies(&call, &argument);
	}
	call.is_probe = getenv(PROBING_VARIABLE) || is_probe_path(folder) ||
	                (call.output && is_probe_path(call.output));
	choose_action(&call, compiles_only);
	return call;
}

void argument_add(struct arena *arena, struct words *words, const struct argument *argument)
{
	if (argument->language)
		WORDS_ADD(arena, words, "-x", argument->language, argument->word, "-x", "none");
	else
		WORDS_ADD(arena, words, argument->word, argument->operand);
}
