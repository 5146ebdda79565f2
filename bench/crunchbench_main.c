/* crunchbench: chooses the experiment, runs it, and delivers its result. */
#include "base/file.h"
#include "cli/command.h"
#include "command/deliver.h"
#include "command/options.h"
#include "experiments/experiments.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>

enum {
	MEASURES = FOR_TIMING | FOR_RATIOS | FOR_OUTPUT,
	STAGES = FOR_CONFIG | FOR_STAGE,
	BUILDS = FOR_BUILDS | FOR_PEERS,
	COMMANDS = BUILDS | FOR_PROGRAMS | FOR_COMMANDS,
	RUNS_COMMANDS = STAGES | COMMANDS | FOR_FOLDER,
};

static const struct experiment {
	const char *name, *operands;
	size_t least, most; /* operands */
	unsigned options;
	bool (*run)(const struct study *study);
	const char *summary, *example;
} experiments[] = {
	/* The first is the one that needs no name. */
	{ "time", "CONF", 1, 1, MEASURES | RUNS_COMMANDS | FOR_SUITE, experiment_suite,
	  "time a config's programs crunched, classic, static and dynamic",
	  "--peer busybox=/bin/busybox --html report.html rescue.conf" },
	{ "compare", "'CMD'...", 1, SIZE_MAX, MEASURES | FOR_NAMES | FOR_COMPARE,
	  experiment_compare, "time any commands",
	  "compare -n 1000 --samples out 'dash -c :' 'bash -c :'" },
	{ "stat", "FILE...", 1, SIZE_MAX, FOR_RATIOS | FOR_OUTPUT | FOR_NAMES | FOR_STAT,
	  experiment_stat, "compare files of times, as ministat does",
	  "stat --paired out/1.dat out/2.dat" },
	{ "ladder", "CONF", 1, 1, MEASURES | STAGES, experiment_ladder,
	  "separate the costs of the kernel, file size, libc and dynamic linking",
	  "ladder rescue.conf" },
	{ "shell", "CONF", 1, 1, MEASURES | STAGES | BUILDS | FOR_LOOPS, experiment_shell,
	  "run each build's commands 1,000 times from each build's sh", "shell rescue.conf" },
	{ "phases", "CONF", 1, 1, MEASURES | STAGES | FOR_BUILDS | FOR_PROGRAMS, experiment_phases,
	  "trace the time and the calls from execve to main", "phases --only ls rescue.conf" },
	{ "memory", "CONF", 1, 1, FOR_REPEATS | FOR_OUTPUT | RUNS_COMMANDS, experiment_memory,
	  "count dirty pages, page tables and PSS, alone and all together", "memory rescue.conf" },
	{ "watch", "", 0, 0, FOR_REPEATS, experiment_watch,
	  "print the system's change in free pages and faults each second", "watch -n 10" },
	{ "locality", "CONF", 1, 1, FOR_OUTPUT | RUNS_COMMANDS, experiment_locality,
	  "map the pages that each program touches, and name each fault",
	  "locality --bench 'ls d' --no-main --svg map.svg rescue.conf" },
	{ "cold", "CONF", 1, 1, MEASURES | RUNS_COMMANDS, experiment_cold,
	  "start programs whose files are out of the page cache",
	  "cold --dir /mnt/flash rescue.conf" },
	{ "workload", "CONF [-- COMMAND [ARG...]]", 1, SIZE_MAX,
	  MEASURES | STAGES | BUILDS | FOR_FOLDER | FOR_WORKLOAD | FOR_LOOPS, experiment_workload,
	  "run a command with PATH and the shell pointing at each build",
	  "workload --prepare 'make clean' rescue.conf -- make" },
	{ "build-time", "CONF", 1, 1, FOR_REPEATS | FOR_OUTPUT | STAGES, experiment_build_time,
	  "time crunching itself, beside the classic method", "build-time rescue.conf" },
	{ "export", "CONF DIR", 2, 2, FOR_TIMING | FOR_CONFIG | COMMANDS | FOR_SUITE,
	  experiment_export, "write the builds and a static runner, to be timed on another machine",
	  "export rescue.conf board" },
	{ "analyse", "SAMPLES", 1, 1, FOR_RATIOS | FOR_OUTPUT, experiment_analyse,
	  "read the samples that an exported runner printed", "analyse --html board.html samples" },
	{ "report", "JSON...", 1, SIZE_MAX, FOR_RATIOS | FOR_OUTPUT, experiment_report,
	  "join saved results, and write them in any form",
	  "report --html report.html times.json locality.json" },
};

static void print_usage(const struct experiment *experiment, bool named, FILE *stream)
{
	fprintf(stream, "usage: crunchbench %s%s[OPTION...] %s\n", named ? experiment->name : "",
	        named ? " " : "", experiment->operands);
}

static void print_help(const struct experiment *experiment, bool named)
{
	print_usage(experiment, named, stdout);
	if (named) {
		printf("\n%c%s.\n", experiment->summary[0] - 'a' + 'A', experiment->summary + 1);
	} else {
		puts("       crunchbench COMMAND [OPTION...] [OPERAND...]\n\n"
		     "Commands, each with a --help of its own; the first is the default:");
		for (size_t i = 0; i < COUNT_OF(experiments); i++)
			printf("  %-12s%s\n", experiments[i].name, experiments[i].summary);
	}
	puts("\nOptions:");
	options_describe(experiment->options, stdout);
	printf("\nExample:\n  crunchbench %s\n", experiment->example);
}

static bool check_operands(struct diag *diag, const struct experiment *experiment, bool named,
                           const struct words *operands)
{
	if (operands->count < experiment->least)
		return diag_error(diag, NOWHERE, "an operand is missing");
	if (operands->count <= experiment->most)
		return true;
	if (named || file_is_regular(operands->items[0]))
		return diag_error(diag, NOWHERE, "extra operand '%s'",
		                  operands->items[experiment->most]);
	return diag_error(diag, NOWHERE,
	                  "'%s' is neither a config nor, as the first word, a command",
	                  operands->items[0]);
}

static int run(struct region *region, struct diag *diag, const struct experiment *experiment,
               bool named, int argc, char **argv)
{
	struct settings settings;
	struct result result = result_new(region), baseline = result_new(region);
	struct study study = { region, diag, &settings, &result };
	bool help = false;
	bool parsed =
		options_parse(region, diag, &settings, experiment->options, argc, argv, &help);

	if (help) {
		print_help(experiment, named);
		return STATUS_OK;
	}
	if (!parsed || !check_operands(diag, experiment, named, &settings.operands)) {
		print_usage(experiment, named, stderr);
		fprintf(stderr, "Run 'crunchbench %s%s--help' for the %s.\n",
		        named ? experiment->name : "", named ? " " : "",
		        named ? "options" : "commands and options");
		return STATUS_USAGE;
	}
	if (!deliver_check(&study, &baseline) || !experiment->run(&study))
		return STATUS_FAILED;
	diag_progress_end(diag);
	return deliver(&study, &baseline);
}

int main(int argc, char **argv)
{
	const struct experiment *experiment = experiments;
	bool named = false;

	if (argc > 1 && strcmp(argv[1], "--version") == 0)
		return puts("crunchbench " CRUNCH_VERSION) < 0;
	for (size_t i = 0; argc > 1 && i < COUNT_OF(experiments); i++) {
		if (strcmp(argv[1], experiments[i].name) == 0) {
			experiment = &experiments[i];
			named = true;
		}
	}
	argv[named] = program_invocation_short_name; /* for getopt's messages */
	signal(SIGCHLD, SIG_DFL);

	struct region *region = region_new();
	struct diag diag = { .stream = stderr };
	int status = run(region, &diag, experiment, named, argc - named, argv + named);

	diag_progress_end(&diag);
	if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK) {
		diag_error(&diag, NOWHERE, "cannot write to standard output: %m");
		status = STATUS_FAILED;
	}
	region_free(region);
	return status;
}
