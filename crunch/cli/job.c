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

bool job_choose_output(struct diag *diag, struct job *job)
{
	const char *output = job->options.output ? job->options.output : job->config->name;

	job->options.output = output;
	if (!file_is_folder(output) && !config_has_file(job->config, output))
		return true;
	diag_error(diag, IN_FILE(output), "the binary would replace %s",
	           file_is_folder(output) ? "a folder" : "its own config");
	diag_note(diag, "name another output with -o FILE");
	return false;
}

struct manifest job_manifest(struct region *region, const struct job *job)
{
	struct manifest manifest = { .binary = path_base(job->options.output) };

	VEC_EACH (name, &job->config->names)
		VEC_PUSH(region, &manifest.names,
		         (struct manifest_name){
				 name->name, name->folder, name->name[0] == '-',
				 name->args.count ? job->config->programs.items[name->program].name
						  : nullptr });
	for (size_t i = 0; i < job->config->programs.count; i++) {
		const char *package = job->capture->lines[i].package;

		if (package && !words_contain(&manifest.packages, package))
			words_add(region, &manifest.packages, package);
	}
	return manifest;
}
