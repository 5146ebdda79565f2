/* WORK/made holds a stamp for each object, and beside it a file with the object's path. */
#include "build/capture/made.h"

#include "base/file.h"
#include "base/stamp.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char *stamp_of(struct region *region, const char *work, const char *path,
                            struct words *key)
{
	words_add(region, key, path);
	return region_printf(region, "%s/made/%s", work, stamp_digest(region, key));
}

bool made_record(struct region *region, struct diag *diag, const char *work, const char *path)
{
	struct words key = {};
	struct stamp stamp = {};
	const char *file = stamp_of(region, work, path, &key);

	stamp_add(region, &stamp, path);
	return file_make_folders(region, diag, path_folder(region, file)) &&
	       file_write(region, diag, region_printf(region, "%s.path", file), path, strlen(path),
	                  0666) &&
	       stamp_write(region, diag, &stamp, file, &key);
}

bool made_by_us(struct region *region, const char *work, const char *path)
{
	struct words key = {};
	const char *file = stamp_of(region, work, path, &key);

	return stamp_is_fresh(region, file, &key);
}

bool made_remove_all(struct region *region, struct diag *diag, const char *work)
{
	const char *folder = path_join(region, work, "made");
	DIR *stream = opendir(folder);
	bool ok = true;

	if (!stream)
		return true;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		if (!text_ends_with(entry->d_name, ".path"))
			continue;
		const char *path = file_read(region, path_join(region, folder, entry->d_name),
		                             PATH_MAX, nullptr);
		if (path && made_by_us(region, work, path) && unlink(path) != 0)
			ok = diag_error(diag, IN_FILE(path), "cannot remove: %m");
	}
	closedir(stream);
	return ok;
}
