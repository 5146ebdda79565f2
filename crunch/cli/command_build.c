/* crunchgen build: from a config to the finished binary. */
#include "cli/command.h"
#include "cli/passes.h"

static bool take_stage(struct diag *diag, struct job *job, const char *stage)
{
	job->options.dump = stage;
	return TEXT_IS(stage, "capture", "resolve", "share", "layout") ||
	       diag_error(diag, NOWHERE, "--dump %s: expected capture, resolve, share or layout",
	                  stage);
}

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	static const struct option options[] = { JOB_OPTIONS, { "dump", 1, nullptr, 'D' }, {} };
	struct job job = {};

	for (int flag; (flag = getopt_long(argc, argv, JOB_FLAGS, options, nullptr)) != -1;) {
		if (flag == 'D' ? !take_stage(diag, &job, optarg)
		                : !job_take_flag(diag, &job, flag, optarg))
			return STATUS_USAGE;
	}
	if (argc - optind != 1)
		return STATUS_USAGE;
	return passes_start(region, diag, &job, argv[optind]) && passes_link(region, diag, &job)
	               ? STATUS_OK
	               : STATUS_FAILED;
}

const struct command command_build = {
	.name = "build",
	.synopsis = "[-q] [-o FILE] [-j N] [--work DIR] [--no-arena] [--dump STAGE] CONF",
	.summary = "crunch the programs of a config into one static executable",
	.help = JOB_HELP "  --dump STAGE   print capture, resolve, share or layout as text\n"
			 "\n"
			 "Example:\n"
			 "  printf 'srcdirs src\\nprogs cat ls\\n' >box.conf\n"
			 "  crunchgen build box.conf && ./box ls\n",
	.run = run,
};
