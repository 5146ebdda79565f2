#include "cli/subject.h"

#include "base/file.h"
#include "cli/passes.h"
#include "cli/work.h"
#include "elf/executable.h"

#include <glob.h>

const char *subject_default(struct region *region, struct diag *diag, const char *operand)
{
	glob_t found;

	if (operand)
		return operand;
	if (glob("*.conf", 0, nullptr, &found) == 0 && found.gl_pathc == 1)
		operand = region_strdup(region, found.gl_pathv[0]);
	else
		diag_error(diag, NOWHERE, "name a config or a binary: this folder has %zu configs",
		           found.gl_pathc);
	globfree(&found);
	return operand;
}

bool subject_is_binary(struct region *region, const char *path)
{
	const char *problem;

	return executable_open(region, path, &problem) != nullptr;
}

static json_t *report_of_binary(struct region *region, struct diag *diag, const char *path,
                                const char *work)
{
	work = work_folder(region, path, work);
	if (file_same_contents(region, path, work_stripped(region, work)))
		return size_read(region, diag, size_path(region, work));
	diag_error(diag, IN_FILE(path), "%s is not the work folder that built this binary", work);
	diag_note(diag, "name that with --work, or give the config or a report saved with --json");
	return nullptr;
}

json_t *subject_report(struct region *region, struct diag *diag, struct job job, const char *path)
{
	if (text_ends_with(path, ".json"))
		return size_read(region, diag, path);
	if (subject_is_binary(region, path))
		return report_of_binary(region, diag, path, job.options.work);
	/* The work folder's lock lasts as long as a region, and a second subject may want it. */
	struct region *build = region_new();
	json_t *report = nullptr;
	if (passes_start(build, diag, &job, path) && passes_link(build, diag, &job))
		report = size_read(region, diag, size_path(build, job.options.work));
	region_free(build);
	return report;
}
