#include "builds/stage.h"

#include "base/file.h"
#include "inspect/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct janitor {
	pid_t pid;
	int pipe;
};

static void dismiss(void *resource)
{
	struct janitor *janitor = resource;

	close(janitor->pipe);
	process_wait(janitor->pid);
}

/* A child that removes the folder once our end of a pipe closes, however that comes about. */
static bool hire_janitor(struct region *region, struct diag *diag, const char *folder)
{
	int ends[2];
	char byte;
	pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;

	if (pid < 0)
		return diag_error(diag, IN_FILE(folder), "cannot arrange for its removal: %m");
	if (pid == 0) {
		setsid();
		close(ends[1]);
		while (read(ends[0], &byte, 1) < 0 && errno == EINTR)
			continue;
		_exit(!file_remove_tree(diag, folder));
	}
	close(ends[0]);
	region_defer(
		region, dismiss,
		region_copy(region, &(struct janitor){ pid, ends[1] }, sizeof(struct janitor)));
	return true;
}

const char *stage_open(struct region *region, struct diag *diag, const char *inside)
{
	char *stage = region_printf(region, "%s/crunchbench-XXXXXX", path_absolute(region, inside));

	if (!mkdtemp(stage)) {
		diag_error(diag, IN_FILE(inside), "cannot make a folder in it: %m");
		return nullptr;
	}
	bool ok = hire_janitor(region, diag, stage) &&
	          scratch_make(region, diag, path_join(region, stage, STAGE_SCRATCH));
	return ok ? stage : nullptr;
}

const char *stage_file(struct region *region, struct diag *diag, const char *stage,
                       const char *file, const char *folder, const char *name)
{
	const char *copy = region_printf(region, "%s/%s/%s", stage, folder, name);
	struct region *scratch = region_new();
	size_t size;
	const char *bytes = file_read(scratch, file, SIZE_MAX, &size);
	bool ok = bytes || diag_error(diag, IN_FILE(file), "cannot read: %m");

	if (ok && !(file_make_folders(scratch, diag, path_folder(scratch, copy)) &&
	            file_write(scratch, diag, copy, bytes, size, 0777))) {
		diag_note(diag, "to run the builds from another folder, name it with --dir");
		ok = false;
	}
	region_free(scratch);
	return ok ? copy : nullptr;
}

/* A separate program gets leading arguments as packages give them: from a script. */
static bool write_wrapper(struct region *region, struct diag *diag, const char *path,
                          const struct build_entry *entry)
{
	const char *text = region_printf(region, "#!/bin/sh\nexec \"${0%%/*}\"/%s %s \"$@\"\n",
	                                 text_quote(region, entry->wrapped),
	                                 words_quote(region, &entry->name->args));

	return file_write(region, diag, path, text, strlen(text), 0777);
}

bool stage_build(struct region *region, struct diag *diag, const char *stage, struct build *build)
{
	const char *folder = build_folder_name(region, build);
	struct map copies = {}; /* from each file to its copy's name */

	build->folder = path_join(region, stage, folder);
	VEC_EACH (entry, &build->entries) {
		const char *name = entry->name->name,
			   *path = path_join(region, build->folder, name);
		const char *copy = map_get(&copies, entry->file);

		if (entry->wrapped)
			continue;
		if (!copy) {
			copy = build->box ? path_base(build->box) : name;
			map_put(region, &copies, entry->file, copy);
			const char *staged =
				stage_file(region, diag, stage, entry->file, folder, copy);
			if (!staged)
				return false;
			words_add(region, &build->staged_files, staged);
		}
		if (strcmp(copy, name) != 0 && symlink(copy, path) != 0)
			return diag_error(diag, IN_FILE(path), "cannot make the link: %m");
	}
	VEC_EACH (entry, &build->entries)
		if (entry->wrapped &&
		    !write_wrapper(region, diag,
		                   path_join(region, build->folder, entry->name->name), entry))
			return false;
	return true;
}
