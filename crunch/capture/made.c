/* WORK/made holds a stamp for each object, and beside it a file with the object's path. */
#include "capture/made.h"

#include "base/file.h"
#include "base/stamp.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char *stamp_of(struct arena *arena, const char *work, const char *path,
                            struct words *key)
{
	words_add(arena, key, path);
	return arena_printf(arena, "%s/made/%s", work, stamp_digest(arena, key));
}

bool made_record(struct arena *arena, struct diag *diag, const char *work, const char *path)
{
	struct words key = {};
	struct stamp stamp = {};
	const char *file = stamp_of(arena, work, path, &key);

	stamp_add(arena, &stamp, path);
	return file_make_folders(arena, diag, path_folder(arena, file)) &&
	       file_write(arena, diag, arena_printf(arena, "%s.path", file), path, strlen(path),
	                  0666) &&
	       stamp_write(arena, diag, &stamp, file, &key);
}

bool made_by_us(struct arena *arena, const char *work, const char *path)
{
	struct words key = {};
	const char *file = stamp_of(arena, work, path, &key);

	return stamp_is_fresh(arena, file, &key);
}

bool made_remove_all(struct arena *arena, struct diag *diag, const char *work)
{
	const char *folder = path_join(arena, work, "made");
	DIR *stream = opendir(folder);
	bool ok = true;

	if (!stream)
		return true;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		if (!text_ends_with(entry->d_name, ".path"))
			continue;
		const char *path = file_read(arena, path_join(arena, folder, entry->d_name),
		                             PATH_MAX, nullptr);
		if (path && made_by_us(arena, work, path) && unlink(path) != 0)
			ok = diag_error(diag, IN_FILE(path), "cannot remove: %m");
	}
	closedir(stream);
	return ok;
}
