#include "deploy/install/install.h"

#include "base/file.h"
#include "deploy/install/huge_page.h"
#include "deploy/install/placement.h"
#include "deploy/install/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Logs a change. Returns whether to make it. */
static bool announce(const struct install_options *options, const char *verb, const char *path)
{
	if (options->log)
		fprintf(options->log, "%s %s\n", verb, path);
	return !options->dry_run;
}

/* Writes the binary beside its place, and to the disk, for a rescue must survive a crash. */
static bool stage_binary(struct region *region, struct diag *diag, struct output *output,
                         const char *path, const struct executable *executable, mode_t mode)
{
	/* An output will not replace a device or a pipe, but --force may ask for that. */
	if (access(path, F_OK) == 0 && !file_is_regular(path))
		unlink(path);
	if (!output_open(region, diag, output, path, 0700))
		return false;
	int fd = fileno(output->stream);
	if (fwrite(executable->bytes, 1, executable->size, output->stream) == executable->size &&
	    fflush(output->stream) == 0 && fchmod(fd, mode) == 0 && fsync(fd) == 0)
		return true;
	diag_error(diag, IN_FILE(path), "cannot write: %m");
	output_discard(output);
	return false;
}

static bool make_link(struct region *region, struct diag *diag, const struct install_link *wanted)
{
	const char *temporary =
		path_join(region, path_folder(region, wanted->path), ".crunch-link");

	output_hold(temporary);
	unlink(temporary);
	int status = wanted->symbolic
	                     ? symlink(placement_link_text(region, wanted->path, wanted->target),
	                               temporary)
	                     : link(wanted->target, temporary);
	bool ok = status == 0 && rename(temporary, wanted->path) == 0;
	if (!ok) {
		bool needs_symlinks = !wanted->symbolic && (errno == EXDEV || errno == EMLINK);

		diag_error(diag, IN_FILE(wanted->path), "cannot make the link: %m");
		if (needs_symlinks)
			diag_note(diag, "to make symlinks instead, add --symlinks");
		unlink(temporary);
	}
	output_let_go(temporary);
	return ok;
}

static bool apply(struct region *region, struct diag *diag, const struct install_plan *plan,
                  const struct manifest *manifest, const struct install_options *options)
{
	struct output output = {};
	bool ok = true;

	VEC_EACH (folder, &plan->folders)
		if (announce(options, "mkdir", *folder) &&
		    !file_make_folders(region, diag, *folder))
			return false;
	if (!plan->in_place) {
		if (announce(options, "copy", plan->binary) &&
		    !stage_binary(region, diag, &output, plan->binary, manifest->executable,
		                  options->mode ? options->mode : 0755))
			return false;
	} else if (options->mode && announce(options, "chmod", plan->binary) &&
	           chmod(plan->binary, options->mode) != 0) {
		return diag_error(diag, IN_FILE(plan->binary), "cannot set the mode: %m");
	}
	/* The old binary is the record of the old names, so they go before it does. */
	VEC_EACH (stale, &plan->stale)
		if (announce(options, "remove", *stale) && unlink(*stale) != 0)
			ok = diag_error(diag, IN_FILE(*stale), "cannot remove the stale name: %m");
	if (output.stream && !output_commit(diag, &output))
		return false;
	VEC_EACH (link, &plan->links)
		if (announce(options, link->symbolic ? "symlink" : "link", link->path) &&
		    !make_link(region, diag, link))
			return false;
	return ok;
}

bool install_run(struct region *region, struct diag *diag, const struct install_options *options)
{
	const struct manifest *manifest = manifest_read(region, diag, options->binary);
	const struct install_plan *plan;

	if (!manifest)
		return false;
	/* Two installations take turns by locking the folder, which must exist for that. */
	if (!options->dry_run && access(options->folder, F_OK) != 0 &&
	    (!plan_installation(region, diag, manifest, options) ||
	     !file_make_folders(region, diag, options->folder)))
		return false;
	int lock = open(options->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (lock >= 0)
		flock(lock, LOCK_EX);
	plan = plan_installation(region, diag, manifest, options);
	bool ok = plan && apply(region, diag, plan, manifest, options);
	if (lock >= 0)
		close(lock);
	if (ok && !options->dry_run)
		huge_page_make(region, plan->binary);
	return ok;
}
