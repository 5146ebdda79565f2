#include "link/input/pool.h"

#include "base/file.h"
#include "link/input/object.h"
#include "link/input/script.h"

#include <string.h>
#include <sys/stat.h>

constexpr size_t MAX_FILE_SIZE = INT32_MAX;

struct pool *pool_new(struct region *region, struct diag *diag)
{
	struct pool *pool = REGION_NEW(region, struct pool);

	*pool = (struct pool){ .region = region, .diag = diag, .model = model_new(region) };
	return pool;
}

bool pool_has_file(struct pool *pool, const char *path)
{
	void **answer = map_slot(pool->region, &pool->present, path, strlen(path));

	if (!*answer) {
		stamp_add(pool->region, &pool->stamp, path);
		*answer = file_is_regular(path) ? "yes" : "no";
	}
	return strcmp(*answer, "yes") == 0;
}

static char *read_input(struct pool *pool, const char *name, const char *path, size_t *size)
{
	stamp_add(pool->region, &pool->stamp, path);
	char *bytes = file_read(pool->region, path, MAX_FILE_SIZE, size);

	if (!bytes)
		diag_error(pool->diag, IN_FILE(name), "cannot read%s%s: %m",
		           name == path ? "" : " ", name == path ? "" : path);
	else if (*size == 0)
		diag_error(pool->diag, IN_FILE(name), "cannot use this file: it is empty");
	return bytes && *size ? bytes : nullptr;
}

const struct input_file *pool_open_again(struct pool *pool, const char *path)
{
	struct input_file *file = REGION_NEW(pool->region, struct input_file);
	size_t size;
	char *bytes = read_input(pool, path, path, &size);

	if (!bytes)
		return nullptr;
	file->path = path;
	if (archive_has_magic(bytes, size)) {
		file->archive = archive_parse(pool->model, pool->diag, path, bytes, size);
	} else if (object_has_magic(bytes, size) || strlen(bytes) < size) {
		file->object = object_load(pool->model, pool->diag, path, bytes, size);
	} else {
		struct words *args = REGION_NEW(pool->region, struct words);

		file->script =
			script_parse(pool->region, pool->diag, path, bytes, args) ? args : nullptr;
	}
	return file->archive || file->object || file->script ? file : nullptr;
}

const struct input_file *pool_open(struct pool *pool, const char *path)
{
	void **by_path = map_slot(pool->region, &pool->by_path, path, strlen(path));
	struct stat status;

	if (*by_path)
		return *by_path;
	if (stat(path, &status) != 0) {
		diag_error(pool->diag, IN_FILE(path), "cannot read: %m");
		return nullptr;
	}
	if (!S_ISREG(status.st_mode)) {
		diag_error(pool->diag, IN_FILE(path),
		           "cannot use this file: it is not a regular file");
		return nullptr;
	}
	const uint64_t key[] = { status.st_dev, status.st_ino };
	void **by_inode = map_slot(pool->region, &pool->by_inode, key, sizeof(key));
	stamp_add(pool->region, &pool->stamp, path);
	if (!*by_inode)
		*by_inode = (void *)pool_open_again(pool, path);
	return *by_path = *by_inode;
}

const struct object *pool_member(struct pool *pool, struct archive *archive, size_t index)
{
	struct archive_member *member = &archive->members.items[index];
	struct region *region = pool->region;

	if (member->object)
		return member->object;
	const char *name = region_printf(region, "%s(%s)", archive->path, member->name);
	if (!member->bytes)
		member->bytes = read_input(
			pool, name,
			path_join(region, path_folder(region, archive->path), member->name),
			&member->size);
	if (member->bytes)
		member->object =
			object_load(pool->model, pool->diag, name, member->bytes, member->size);
	return member->object;
}
