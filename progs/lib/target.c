#include "target.h"
#include "inodes.h"

static void fill_folder(char **sources, const char *folder, int flags,
                        bool (*act)(const char *, const char *))
{
	static struct inodes made;
	char first[256];
	struct buffer path = BUFFER_ON(first);
	struct stat st;

	for (; *sources; sources++) {
		const char *last = path_last(*sources);

		path.size = 0;
		buffer_add_text(&path, folder);
		if (path.data[path.size - 1] != '/')
			buffer_add_text(&path, "/");
		/* What is in "a/.." goes into the folder, not into its parent. */
		if (flags & TARGET_PARENTS)
			buffer_add_text(&path, *sources + (**sources == '/'));
		else
			buffer_add(&path, last, path_is_dots(last) ? 1 : strcspn(last, "/"));
		const char *earlier =
			made.count && !lstat(path.data, &st) ? inodes_get(&made, &st) : NULL;
		if (earlier && !strcmp(earlier, *sources))
			notice("%s: given more than once", earlier);
		else if (earlier && !option['n'] && !strcmp(path_last(earlier), last))
			fail("%s: will not replace the just-created %s", *sources, path.data);
		else if (act(*sources, path.data) && sources[1] && !lstat(path.data, &st) &&
		         !S_ISDIR(st.st_mode))
			inodes_put(&made, &st, *sources);
	}
	buffer_free(&path);
}

void target_each(char **operands, int flags, bool (*act)(const char *source, const char *target))
{
	int count = operands_expect(operands, option['t'] ? 1 : 2, option['T'] ? 2 : INT_MAX);
	const char *target = option['t'] ? option_value['t'] : operands[--count];
	struct stat st;

	if (option['t'] && option['T'])
		die("-t and -T exclude each other");
	operands[count] = NULL;
	errno = ENOTDIR;
	if (!option['T'] &&
	    !fstatat(AT_FDCWD, target, &st, flags & TARGET_FOLLOW ? 0 : AT_SYMLINK_NOFOLLOW) &&
	    S_ISDIR(st.st_mode))
		fill_folder(operands, target, flags, act);
	else if (count > 1 || option['t'] || flags & TARGET_PARENTS)
		die_on(target);
	else
		act(*operands, target);
}

bool target_is_kept(const struct stat *source, const struct stat *target, const char *path)
{
	int rule = option_last("in");

	return rule == 'n' ||
	       (option['u'] && !S_ISDIR(source->st_mode) &&
	        time_compare(&source->st_mtim, &target->st_mtim) <= 0) ||
	       (rule == 'i' && !confirm("overwrite", path));
}

bool target_is_source(int dir, const char *name, const struct stat *source,
                      const struct stat *target)
{
	struct stat behind;

	return same_file(source, target) ||
	       (S_ISLNK(source->st_mode) && !fstatat(dir, name, &behind, 0) &&
	        same_file(&behind, target));
}

void target_folder(const char *path, struct buffer *folder)
{
	size_t size = path_last(path) - path;

	folder->size = 0;
	buffer_add(folder, size ? path : "./", size ? size : 2);
}

void target_temporary(const char *path, struct buffer *temporary)
{
	char room[NUMBER_ROOM];
	struct timespec now;
	struct stat st;

	do {
		clock_gettime(CLOCK_REALTIME, &now);
		target_folder(path, temporary);
		buffer_add_text(temporary, ".partial-");
		buffer_add_text(temporary,
		                number_text(room, getpid() * 1000000000ull + now.tv_nsec));
	} while (!lstat(temporary->data, &st));
}
