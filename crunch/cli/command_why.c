/* crunchgen why: the chain of references that brought a symbol in. */
#include "base/file.h"
#include "cli/command.h"
#include "cli/passes.h"
#include "cli/subject.h"
#include "cli/work.h"
#include "inspect/value.h"
#include "inspect/why.h"

#include <unistd.h>

/* A binary's report says which config it was built from, and in which folder. */
static const char *find_config(struct region *region, struct diag *diag, struct job *job,
                               const char *binary)
{
	const json_t *report = subject_report(region, diag, *job, binary);

	if (!report)
		return nullptr;
	job->options.work = work_folder(region, binary, job->options.work);
	job->options.output = path_absolute(region, binary);
	if (chdir(value_text(report, "folder")) == 0)
		return value_text(report, "config");
	diag_error(diag, IN_FILE(value_text(report, "folder")),
	           "cannot enter the folder of the build: %m");
	return nullptr;
}

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	static const struct option options[] = { JOB_OPTIONS, { "program", 1, nullptr, 'p' }, {} };
	const char *program = nullptr;
	struct job job = {};

	for (int flag; (flag = getopt_long(argc, argv, JOB_FLAGS "p:", options, nullptr)) != -1;) {
		if (flag == 'p')
			program = optarg;
		else if (!job_take_flag(diag, &job, flag, optarg))
			return STATUS_USAGE;
	}
	if (argc - optind < 1 || argc - optind > 2)
		return STATUS_USAGE;
	const char *path = subject_default(region, diag, argv[optind + 1]);
	if (path && subject_is_binary(region, path))
		path = find_config(region, diag, &job, path);
	if (!path || !passes_start(region, diag, &job, path))
		return STATUS_FAILED;
	const struct layout *layout = passes_plan(region, diag, &job);
	return layout && why_print(region, diag, layout->sharing->graph, argv[optind], program)
	               ? STATUS_OK
	               : STATUS_FAILED;
}

const struct command command_why = {
	.name = "why",
	.synopsis = "[-p PROGRAM] SYMBOL [BINARY | CONF]",
	.summary = "print the chain of references that pulled a symbol in",
	.help = "  -p PROGRAM     look at this program only\n"
		"The other options are those of build:\n" JOB_HELP "\n"
		"Example:\n"
		"  crunchgen why -p ls vfprintf box.conf\n",
	.run = run,
};
