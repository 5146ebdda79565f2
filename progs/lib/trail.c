#include "trail.h"

#include <sys/syscall.h>

enum { OPEN_LEVELS = 3, LOOP_LEVELS = 256 };

struct level {
	int fd, flags;
	dev_t device;
	ino_t inode;
	size_t name_start, name_end; /* In the trail's path. */
};

static struct level *level_at(const struct trail *trail, size_t index)
{
	return (struct level *)trail->levels.data + index;
}

int trail_dir(const struct trail *trail)
{
	return trail->depth ? level_at(trail, trail->depth - 1)->fd : AT_FDCWD;
}

void trail_select(struct trail *trail, const char *name)
{
	struct buffer *path = &trail->path;

	path->size = trail->depth ? level_at(trail, trail->depth - 1)->name_end : 0;
	if (path->size && path->data[path->size - 1] != '/')
		buffer_add_text(path, "/");
	size_t start = path->size;
	buffer_add_text(path, name);
	trail->name = path->data + start;
}

static bool is_level(const struct level *level, const struct stat *st)
{
	return level->inode == st->st_ino && level->device == st->st_dev;
}

/* A longer loop than LOOP_LEVELS is caught when it comes round to half the depth. */
static bool closes_loop(const struct trail *trail, const struct stat *st)
{
	for (size_t i = 1; i <= trail->depth && i <= LOOP_LEVELS; i++)
		if (is_level(level_at(trail, trail->depth - i), st))
			return true;
	return trail->depth && is_level(level_at(trail, trail->depth / 2), st);
}

static void level_close(struct level *level)
{
	if (level->fd >= 0)
		close(level->fd);
	level->fd = -1;
}

bool trail_enter(struct trail *trail, int flags)
{
	int fd = openat(trail_dir(trail), trail->name, flags | O_DIRECTORY);
	struct stat st;

	if (fd < 0)
		return false;
	int error = fstat(fd, &st) ? errno : closes_loop(trail, &st) ? ELOOP : 0;
	if (error) {
		close(fd);
		errno = error;
		return false;
	}
	trail->levels.size = trail->depth++ * sizeof(struct level);
	*(struct level *)buffer_reserve(&trail->levels, sizeof(struct level)) = (struct level){
		fd, flags, st.st_dev, st.st_ino, trail->name - trail->path.data, trail->path.size
	};
	if (trail->depth > OPEN_LEVELS)
		level_close(level_at(trail, trail->depth - 1 - OPEN_LEVELS));
	return true;
}

static bool level_reopen(struct level *level, int dir, const char *name)
{
	struct stat st;

	level->fd = openat(dir, name, level->flags | O_DIRECTORY);
	if (level->fd >= 0 && (fstat(level->fd, &st) || !is_level(level, &st)))
		level_close(level);
	return level->fd >= 0;
}

/* For when ".." leads elsewhere, as it does after a symbolic link. */
static void reopen_from_top(struct trail *trail)
{
	for (size_t i = 0; i < trail->depth; i++) {
		struct level *level = level_at(trail, i);
		char *path = trail->path.data, saved = path[level->name_end];

		path[level->name_end] = '\0';
		if (!level_reopen(level, i ? level[-1].fd : AT_FDCWD, path + level->name_start))
			die("%s: moved while in use", path);
		path[level->name_end] = saved;
		if (i)
			level_close(level - 1);
	}
}

void trail_leave(struct trail *trail)
{
	struct level *level = level_at(trail, --trail->depth);

	trail->path.size = level->name_end;
	trail->path.data[level->name_end] = '\0';
	trail->name = trail->path.data + level->name_start;
	if (trail->depth && level[-1].fd < 0 && !level_reopen(level - 1, level->fd, ".."))
		reopen_from_top(trail);
	level_close(level);
}

void trail_free(struct trail *trail)
{
	buffer_free(&trail->path);
	buffer_free(&trail->levels);
}

bool listing_load(int fd, struct buffer *listing)
{
	for (listing->size = 0;;) {
		void *end = buffer_reserve(listing, 512);
		size_t room = listing->room - listing->size;
		long got = syscall(SYS_getdents64, fd, end, room < INT_MAX ? room : INT_MAX);

		if (got <= 0)
			return got == 0;
		listing->size += got;
	}
}

const struct listed *listing_next(const struct buffer *listing, size_t *offset)
{
	if (*offset >= listing->size)
		return NULL;
	const struct listed *listed = (const struct listed *)(listing->data + *offset);
	*offset += listed->size;
	return listed;
}
