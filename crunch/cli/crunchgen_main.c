/* crunchgen: chooses the subcommand, or else acts as the BSD tool. */
#include "base/file.h"
#include "cli/bsd.h"
#include "cli/crunchide.h"
#include "cli/tool.h"
#include "config/nearest.h"

#include <string.h>
#include <unistd.h>

#define COMMAND(name) extern const struct command command_##name;
#include "commands.inc"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "commands.inc"
	nullptr
};

static int print_help(FILE *stream)
{
	fprintf(stream, "usage: crunchgen COMMAND [ARG...]\n       crunchgen %s\n\n",
	        bsd_command.synopsis);
	for (const struct command *const *command = commands; *command; command++)
		fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
	fprintf(stream,
	        "\nRun 'crunchgen COMMAND --help' for a command's options.\n\n%s\n"
	        "Examples:\n"
	        "  printf 'srcdirs src\\nprogs cat ls\\n' >box.conf\n"
	        "  crunchgen build box.conf && ./box ls\n"
	        "  crunchgen box.conf && make -f box.mk\n",
	        bsd_command.help);
	return fflush(stream) == 0 ? STATUS_OK : STATUS_FAILED;
}

/* A first word that is no option, no file and unlike a file's name was meant as a command. */
static bool refuse_unknown_command(const char *word)
{
	if (*word == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
		return false;
	struct region *region = region_new();
	struct diag diag = { .stream = stderr };
	struct words names = {};

	for (const struct command *const *command = commands; *command; command++)
		words_add(region, &names, (*command)->name);
	const char *nearest = nearest_word(word, &names);
	diag_error(&diag, NOWHERE, "'%s' is neither a command nor a config", word);
	if (nearest)
		diag_note(&diag, "did you mean '%s'?", nearest);
	else
		diag_note(&diag, "commands: %s", words_join(region, &names, " "));
	region_free(region);
	return true;
}

/* OpenBSD's crunchgen is crunchide too. Returns how many words chose that dialect before -h. */
static int words_before_hiding(int argc, char **argv)
{
	int skip = strcasecmp(argv[1], "--dialect=openbsd") == 0;

	if (argc > 2 && strcmp(argv[1], "--dialect") == 0 && strcasecmp(argv[2], "openbsd") == 0)
		skip = 2;
	return skip && skip + 1 < argc && text_after(argv[skip + 1], "-h") ? skip : 0;
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_help(stderr);
		return STATUS_FAILED;
	}
	for (const struct command *const *command = commands; *command; command++) {
		char title[64];

		snprintf(title, sizeof(title), "crunchgen %s", (*command)->name);
		if (strcmp(argv[1], (*command)->name) == 0)
			return tool_run(title, *command, argc - 1, argv + 1);
	}
	if (TEXT_IS(argv[1], "--help", "help") || (argc == 2 && TEXT_IS(argv[1], "-h")))
		return print_help(stdout);
	if (refuse_unknown_command(argv[1]))
		return STATUS_FAILED;
	int skip = words_before_hiding(argc, argv);
	bool hides =
		skip || (argc > 3 && TEXT_IS(argv[1], "-h") && TEXT_IS(argv[2], "-k", "-f", "-M"));
	argv[skip] = argv[0];
	return tool_run_bsd(hides ? &crunchide_command : &bsd_command, argc - skip, argv + skip);
}
