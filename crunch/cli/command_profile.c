/* crunchgen profile: records what a workload touches, for the layout to put first. */
#include "base/file.h"
#include "cli/command.h"
#include "cli/passes.h"
#include "deploy/install/install.h"
#include "inspect/scratch.h"
#include "inspect/touch.h"

#include <string.h>

struct session {
	struct region *region;
	struct diag *diag;
	struct job job;
	const char *bin; /* holds the binary and its names */
	struct profiler *profiler;
};

/* Builds a copy of the binary inside the work folder, so that the real one is left alone. */
static bool prepare(struct session *session)
{
	struct region *region = session->region;
	struct job *job = &session->job;
	struct config config = *job->config;
	struct job_options options = job->options;

	config.profile = nullptr;
	options.work = path_join(region, job->options.work, "profile");
	session->bin = path_join(region, options.work, "bin");
	options.output = path_join(region, session->bin, path_base(job->options.output));
	if (!file_remove_tree(session->diag, session->bin) ||
	    !file_make_folders(region, session->diag, session->bin))
		return false;
	bool quiet = session->diag->quiet;
	session->diag->quiet = true; /* the real build gives the warnings */
	struct job plain = { options, &config, job->capture };
	bool built = passes_link(region, session->diag, &plain);
	session->diag->quiet = quiet;
	const struct layout *layout = built ? passes_plan(region, session->diag, &plain) : nullptr;
	if (layout && install_run(region, session->diag,
	                          &(struct install_options){ .binary = options.output,
	                                                     .folder = session->bin }))
		session->profiler =
			touch_start(region, session->diag, layout, job->config, options.output);
	return session->profiler != nullptr;
}

static bool run_command(struct session *session, struct place place, struct process *command)
{
	struct region *region = session->region;
	const char *path = getenv("PATH"), *shell = path_join(region, session->bin, "sh");

	words_add(region, &command->environment,
	          region_printf(region, "PATH=%s:%s", session->bin, path ? path : "/bin:/usr/bin"));
	if (file_is_regular(shell))
		WORDS_ADD(region, &command->environment, region_printf(region, "SHELL=%s", shell),
		          region_printf(region, "CONFIG_SHELL=%s", shell));
	int status = touch_run(session->profiler, command);
	return status == 0 ||
	       (status > 0 && diag_error(session->diag, place,
	                                 "'%s' ended with status %d; no profile was written",
	                                 words_quote(region, &command->argv), status));
}

static bool run_benches(struct session *session)
{
	const char *folder =
		path_join(session->region, session->job.options.work, "profile/scratch");

	VEC_EACH (bench, &session->job.config->benches) {
		struct process command = { .argv = bench->argv,
			                   .folder = folder,
			                   .log = "/dev/null" };

		if (!scratch_make(session->region, session->diag, folder) ||
		    !run_command(session, bench->place, &command))
			return false;
	}
	return true;
}

static bool record(struct session *session, const char *path, struct process *workload)
{
	const struct config *config = session->job.config;

	if (!workload->argv.count && !config->benches.count)
		return diag_error(session->diag, IN_FILE(config->path),
		                  "nothing to run: add bench lines, or give a command after --");
	if (!prepare(session) || !(workload->argv.count ? run_command(session, NOWHERE, workload)
	                                                : run_benches(session)))
		return false;
	struct profile profile = touch_finish(session->profiler);
	if (!profile.programs.count)
		return diag_error(
			session->diag, NOWHERE,
			"the command ran none of the programs; it must find them through PATH");
	if (!path)
		path = config->profile ? config->profile
		                       : region_printf(session->region, "%s.profile", config->name);
	if (!profile_write(session->region, session->diag, &profile, path))
		return false;
	diag_progress_end(session->diag);
	if (!session->diag->quiet)
		fprintf(stderr, "recorded %zu of %zu programs in %s%s\n", profile.programs.count,
		        config->programs.count, path,
		        config->profile ? "" : "; a profile line in the config applies it");
	return true;
}

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	static const struct option options[] = { JOB_OPTIONS, {} };
	struct session session = { .region = region, .diag = diag };
	struct process workload = {};
	const char *path = nullptr;
	int own = 1;

	while (own < argc && strcmp(argv[own], "--") != 0)
		own++;
	for (int i = own + 1; i < argc; i++)
		words_add(region, &workload.argv, argv[i]);
	for (int flag; (flag = getopt_long(own, argv, JOB_FLAGS, options, nullptr)) != -1;) {
		if (flag == 'o')
			path = optarg;
		else if (!job_take_flag(diag, &session.job, flag, optarg))
			return STATUS_USAGE;
	}
	if (own - optind != 1)
		return STATUS_USAGE;
	return passes_start(region, diag, &session.job, argv[optind]) &&
	                       record(&session, path, &workload)
	               ? STATUS_OK
	               : STATUS_FAILED;
}

const struct command command_profile = {
	.name = "profile",
	.synopsis = "[-q] [-o PROFILE] [-j N] [--work DIR] CONF [-- COMMAND [ARG...]]",
	.summary = "record which functions and data a workload touches",
	.help = "Runs COMMAND with the crunched programs first in PATH, or else the config's "
		"bench\n"
		"commands, and follows the start of each program's first runs.\n"
		"\n"
		"  -o PROFILE     by default the config's profile line, or its name plus .profile\n"
		"  -j N, -q, --work DIR   as for build\n"
		"\n"
		"Example:\n"
		"  crunchgen profile box.conf -- sh ./configure\n"
		"  echo 'profile box.profile' >>box.conf && crunchgen build box.conf\n",
	.run = run,
};
