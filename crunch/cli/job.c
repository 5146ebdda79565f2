#include "cli/job.h"

#include "base/file.h"

#include <bsd/stdlib.h>

enum { MAX_JOBS = 4096 };

bool job_take_flag(struct diag *diag, struct job *job, int flag, const char *argument)
{
	const char *problem;

	switch (flag) {
	case 'o':
		job->options.output = argument;
		return *path_base(argument) || diag_error(diag, NOWHERE, "-o needs a file's name");
	case 'j':
		job->options.jobs = strtonum(argument, 1, MAX_JOBS, &problem);
		return !problem ||
		       diag_error(diag, NOWHERE, "-j %s: the number is %s", argument, problem);
	case 'q':
		diag->quiet = true;
		return true;
	case 'W':
		job->options.work = argument;
		return *argument || diag_error(diag, NOWHERE, "--work needs a folder's name");
	case 'A':
		job->options.no_arena = true;
		return true;
	default:
		return false;
	}
}

bool job_capture(struct arena *arena, struct diag *diag, struct job *job, const char *config_path)
{
	struct pipeline_options *options = &job->options;

	job->config = config_read(arena, diag, config_path);
	if (!job->config)
		return false;
	if (!options->output)
		options->output = job->config->name;
	if (file_is_folder(options->output) || config_has_file(job->config, options->output)) {
		diag_error(diag, IN_FILE(options->output), "the binary would replace %s",
		           file_is_folder(options->output) ? "a folder" : "its own config");
		diag_note(diag, "name another output with -o FILE");
		return false;
	}
	options->work = pipeline_open_work(arena, diag, options->output, options->work);
	if (options->work)
		job->capture = capture_run(arena, diag, job->config, options->work, options->jobs);
	return job->capture != nullptr;
}
