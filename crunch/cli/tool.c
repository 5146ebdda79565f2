#include "cli/tool.h"

#include "base/output.h"

#include <string.h>

int tool_run(const char *title, const struct command *command, int argc, char **argv)
{
	struct region *region = region_new();
	struct diag diag = { .stream = stderr };
	int status = STATUS_OK;

	output_clean_up_on_signals();
	argv[0] = (char *)title; /* for getopt's messages */
	if (argc > 1 && strcmp(argv[1], "--help") == 0)
		printf("usage: %s %s\n\n%s", title, command->synopsis, command->help);
	else
		status = command->run(region, &diag, argc, argv);
	diag_progress_end(&diag);
	if (status == STATUS_USAGE)
		fprintf(stderr, "usage: %s %s\n", title, command->synopsis);
	if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK) {
		diag_error(&diag, NOWHERE, "cannot write to standard output: %m");
		status = STATUS_FAILED;
	}
	region_free(region);
	return status;
}

int tool_run_bsd(const struct command *command, int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], "--version") == 0)
		return printf("%s %s\n", command->name, CRUNCH_VERSION) < 0 || fflush(stdout) != 0;
	return tool_run(command->name, command, argc, argv) == STATUS_OK ? STATUS_OK
	                                                                 : STATUS_FAILED;
}
