/* crunchgen: chooses the subcommand. */
#include "base/words.h"
#include "cli/command.h"

#include <string.h>

#define COMMAND(name) extern const struct command command_##name;
#include "commands.inc"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "commands.inc"
	NULL
};

static void print_help(FILE *stream)
{
	fputs("usage: crunchgen COMMAND [ARG...]\n\n", stream);
	for (const struct command *const *command = commands; *command; command++)
		fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
	fputs("\nRun 'crunchgen COMMAND --help' for a command's options.\n", stream);
}

static int run(const struct command *command, int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], "--help") == 0) {
		printf("usage: crunchgen %s %s\n\n%s", command->name, command->synopsis,
		       command->help);
		return STATUS_OK;
	}
	struct arena *arena = arena_new();
	struct diag diag = { .stream = stderr };
	int status = command->run(arena, &diag, argc, argv);

	diag_progress_end(&diag);
	if (status == STATUS_USAGE)
		fprintf(stderr, "usage: crunchgen %s %s\n", command->name, command->synopsis);
	if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK) {
		diag_error(&diag, NOWHERE, "cannot write to standard output: %m");
		status = STATUS_FAILED;
	}
	arena_free(arena);
	return status;
}

int main(int argc, char **argv)
{
	const char *word = argc > 1 ? argv[1] : "";

	for (const struct command *const *command = commands; *command; command++)
		if (strcmp(word, (*command)->name) == 0)
			return run(*command, argc - 1, argv + 1);
	if (strcmp(word, "--version") == 0)
		return puts("crunchgen " CRUNCH_VERSION) < 0;
	bool asked = strcmp(word, "--help") == 0;
	print_help(asked ? stdout : stderr);
	return asked ? STATUS_OK : STATUS_USAGE;
}
