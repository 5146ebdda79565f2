#include "lib/copy.h"
#include "lib/target.h"
#include "lib/walk.h"

static bool remove_moved(struct visit *file)
{
	bool folder = S_ISDIR(file->st.st_mode);

	if (folder && !file->leaving)
		return true;
	if (!file->tally && unlinkat(file->dir, file->name, folder ? AT_REMOVEDIR : 0)) {
		fail("%s: copied, but cannot be removed: %m", file->path);
		file->tally++;
	}
	return true;
}

static bool remove_partial(struct visit *file)
{
	if (S_ISDIR(file->st.st_mode) && !file->leaving)
		fchmodat(file->dir, file->name, 0700, 0);
	else
		unlinkat(file->dir, file->name, file->leaving ? AT_REMOVEDIR : 0);
	return true;
}

/* Flushes the folder that holds the path, or its whole file system. */
static bool flush_beside(const char *path, int (*flush)(int fd))
{
	struct buffer folder = { 0 };

	target_folder(path, &folder);
	int fd = open(folder.data, O_RDONLY | O_DIRECTORY);
	if (fd < 0)
		sync();
	bool flushed = fd < 0 || !flush(fd) || errno == EINVAL || fail_on(path);
	input_close(fd);
	buffer_free(&folder);
	return flushed;
}

/* Neither the source nor an old target is touched until a whole copy is on the disk. */
static bool move_across(const char *source, const char *target, bool folder)
{
	static const struct copy_rules rules = { WALK_RECURSE, KEEP_ALL, .moving = true };
	struct buffer partial = { 0 };

	target_temporary(target, &partial);
	bool placed = copy_tree(source, partial.data, target, &rules) &&
	              (!folder || flush_beside(target, syncfs)) &&
	              (!rename(partial.data, target) || fail_on(target));
	if (!placed)
		walk(partial.data, WALK_RECURSE | WALK_SILENT, remove_partial);
	buffer_free(&partial);
	if (!placed || !flush_beside(target, fsync))
		return fail("%s: not moved", source);
	walk(source, WALK_RECURSE | WALK_TYPE_ONLY, remove_moved);
	return true;
}

/* "link/" names a folder, yet is not that folder's name: rename(2) refuses it as well. */
static bool is_own_name(const char *source, const struct stat *st)
{
	const char *last = path_last(source);
	struct buffer bare = { 0 };
	struct stat named;

	buffer_add(&bare, source, last - source + strcspn(last, "/"));
	bool own = !path_is_dots(source) && !lstat(bare.data, &named) && same_file(&named, st);
	buffer_free(&bare);
	return own;
}

static bool may_replace(const char *source, const struct stat *st, const char *target,
                        const struct stat *old)
{
	if (option['n'])
		return false;
	if (target_is_source(AT_FDCWD, source, st, old))
		return fail("%s and %s are the same file", source, target);
	if (target_is_kept(st, old, target))
		return false;
	if (S_ISDIR(st->st_mode) != S_ISDIR(old->st_mode))
		return fail("%s: %s", target, strerror(S_ISDIR(old->st_mode) ? EISDIR : ENOTDIR));
	return option_last("fi") || S_ISLNK(old->st_mode) || !access(target, W_OK) ||
	       !isatty(STDIN_FILENO) || confirm("overwrite write-protected", target);
}

static bool move(const char *source, const char *target)
{
	struct stat st, old;

	if (lstat(source, &st))
		return fail_on(source);
	if (!lstat(target, &old) && !may_replace(source, &st, target, &old))
		return false;
	if (rename(source, target)) {
		if (errno == EINVAL && S_ISDIR(st.st_mode))
			return fail("%s: cannot move a directory into itself", source);
		if (errno != EXDEV)
			return fail("%s to %s: %m", source, target);
		if (!is_own_name(source, &st))
			return fail("%s: cannot be moved by this name", source);
		if (!move_across(source, target, S_ISDIR(st.st_mode)))
			return false;
	}
	if (option['v'])
		out_format("renamed '%s' -> '%s'\n", source, target);
	return true;
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv,
	                     "f(force)i(interactive)n(no-clobber)T(no-target-directory)t:(target-"
	                     "directory)u(update)v(verbose)",
	                     "[-finTuv] [-t DIRECTORY] SOURCE... TARGET");
	int rule = option_last("fin");
	option['i'] = rule == 'i';
	option['n'] = rule == 'n';
	target_each(argv, TARGET_FOLLOW, move);
	return finish();
}
