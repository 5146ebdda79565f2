#include "cli/subject.h"

#include "base/file.h"
#include "elf/executable.h"

#include <glob.h>

const char *subject_default(struct arena *arena, struct diag *diag, const char *operand)
{
	glob_t found;

	if (operand)
		return operand;
	if (glob("*.conf", 0, nullptr, &found) == 0 && found.gl_pathc == 1)
		operand = arena_strdup(arena, found.gl_pathv[0]);
	else
		diag_error(diag, NOWHERE, "name a config or a binary: this folder has %zu configs",
		           found.gl_pathc);
	globfree(&found);
	return operand;
}

bool subject_is_binary(struct arena *arena, const char *path)
{
	const char *problem;

	return executable_open(arena, path, &problem) != nullptr;
}

static json_t *report_of_binary(struct arena *arena, struct diag *diag, const char *path,
                                const char *work)
{
	work = pipeline_work_folder(arena, path, work);
	if (file_same_contents(arena, path, pipeline_stripped(arena, work)))
		return size_read(arena, diag, size_path(arena, work));
	diag_error(diag, IN_FILE(path), "%s is not the work folder that built this binary", work);
	diag_note(diag, "name that with --work, or give the config or a report saved with --json");
	return nullptr;
}

json_t *subject_report(struct arena *arena, struct diag *diag, struct job job, const char *path)
{
	if (text_ends_with(path, ".json"))
		return size_read(arena, diag, path);
	if (subject_is_binary(arena, path))
		return report_of_binary(arena, diag, path, job.options.work);
	/* The work folder's lock lasts as long as an arena, and a second subject may want it. */
	struct arena *build = arena_new();
	json_t *report = nullptr;
	if (job_capture(build, diag, &job, path) &&
	    pipeline_crunch(build, diag, job.config, job.capture, &job.options))
		report = size_read(arena, diag, size_path(build, job.options.work));
	arena_free(build);
	return report;
}
