#include "copy.h"
#include "inodes.h"
#include "pour.h"
#include "target.h"
#include "walk.h"

#include <sys/xattr.h>

/* The first copy of a file with several names. */
struct first_copy {
	unsigned tree;
	dev_t device;
	ino_t inode;
	off_t size, source_size; /* An inode number may be used again, once its file is gone. */
	size_t top_size;         /* How much of the path is the tree's final name. */
	char path[];
};

/* A walk's visitor takes no context, so the copy in progress is kept here. */
static const struct copy_rules *rules;
static const char *top_name, *final_name;
static struct stat top_folder;
static struct trail to;
static struct inodes first_copies;
static unsigned tree_number;

static bool fail_on_target(void)
{
	return fail_on(to.path.data);
}

static void cannot_preserve(const char *what)
{
	notice("%s: cannot preserve %s: %m", to.path.data, what);
	failure_count += !rules->moving;
}

static void copy_attributes(int from, int into)
{
	enum { XATTR_ROOM = 65536 }; /* The kernel's limit for both. */
	static char names[XATTR_ROOM], value[XATTR_ROOM];
	ssize_t total = flistxattr(from, NULL, 0) > 0 ? flistxattr(from, names, sizeof names) : 0;

	for (const char *name = names; name < names + total; name += strlen(name) + 1) {
		if (!(rules->keep & (strncmp(name, "system.", 7) ? KEEP_ATTRIBUTES : KEEP_MODE)))
			continue;
		ssize_t size = fgetxattr(from, name, value, sizeof value);

		/* Many file systems, and users other than root, cannot have some of them. */
		if ((size < 0 || fsetxattr(into, name, value, size, 0)) && errno != ENOTSUP &&
		    errno != EPERM && errno != EACCES)
			fail("%s: cannot preserve %s: %m", to.path.data, name);
	}
}

/* Gives the target what it keeps of the source's status: by descriptor, or by name if `into` is
 * negative. */
static void preserve(const struct stat *st, int from, int into)
{
	const struct timespec times[] = { st->st_atim, st->st_mtim };
	int dir = into < 0 ? trail_dir(&to) : into,
	    flags = into < 0 ? AT_SYMLINK_NOFOLLOW : AT_EMPTY_PATH;
	const char *name = into < 0 ? to.name : "";
	mode_t mode = st->st_mode & 07777;

	if (rules->keep & KEEP_OWNER && fchownat(dir, name, st->st_uid, st->st_gid, flags)) {
		if (!geteuid())
			cannot_preserve("the owner");
		if (fchownat(dir, name, -1, st->st_gid, flags) || st->st_uid != geteuid())
			mode &= ~(S_ISUID | S_ISGID);
	}
	if (from >= 0 && into >= 0 && rules->keep & (KEEP_MODE | KEEP_ATTRIBUTES))
		copy_attributes(from, into);
	if (rules->keep & KEEP_MODE &&
	    (into >= 0 ? fchmod(into, mode)
	               : !S_ISLNK(st->st_mode) && fchmodat(dir, name, mode, 0)))
		cannot_preserve("the mode");
	if (rules->keep & KEEP_TIMES &&
	    (into >= 0 ? futimens(into, times) : utimensat(dir, name, times, flags)))
		cannot_preserve("the times");
}

/* Until it has its owner, a preserved file is closed to the group and to others. */
static mode_t creation_mode(const struct stat *st)
{
	return rules->keep & KEEP_MODE ? 0600 : st->st_mode & (S_ISDIR(st->st_mode) ? 01777 : 0777);
}

static bool pour_sparse(struct stream from, struct stream into, off_t size)
{
	off_t start, end = 0;

	while ((start = lseek(from.fd, end, SEEK_DATA)) >= 0) {
		end = lseek(from.fd, start, SEEK_HOLE);
		if (end <= start || lseek(from.fd, start, SEEK_SET) < 0)
			return fail_on(from.name);
		if (lseek(into.fd, start, SEEK_SET) < 0)
			return fail_on(into.name);
		if (!pour(from, into, end - start))
			return false;
	}
	if (errno != ENXIO)
		return end ? fail_on(from.name) : pour(from, into, COUNT_MAX);
	return end >= size || !ftruncate(into.fd, size) || fail_on(into.name);
}

static int create_file(const struct visit *file, bool exists)
{
	int dir = trail_dir(&to);

	if (exists) {
		int fd = output_open(dir, to.name, O_WRONLY | O_TRUNC, 0);

		if (fd >= 0 || !rules->force || unlinkat(dir, to.name, 0))
			return fd;
	}
	return output_open(dir, to.name, O_WRONLY | O_CREAT | O_EXCL, creation_mode(&file->st));
}

/* `old` is the status of the file to write over, or NULL. */
static bool copy_contents(const struct visit *file, const struct stat *old)
{
	const struct stat *st = &file->st;
	struct stream from = { openat(file->dir, file->name,
		                      O_RDONLY | O_NOCTTY | (file->followed ? 0 : O_NOFOLLOW)),
		               file->path };

	if (from.fd < 0)
		return fail_on(from.name);
	struct stream into = { create_file(file, old), to.path.data };
	if (into.fd < 0) {
		fail_on_target();
		close(from.fd);
		return false;
	}
	bool regular = !old || S_ISREG(old->st_mode), done;
	if (regular && S_ISREG(st->st_mode) && st->st_blocks < st->st_size / 512)
		done = pour_sparse(from, into, st->st_size);
	else
		done = pour(from, into, COUNT_MAX);
	if (done && regular)
		preserve(st, from.fd, into.fd);
	if (done && rules->moving && !file->depth && fsync(into.fd) && errno != EINVAL)
		done = fail_on_target();
	if (close(into.fd) && done)
		done = fail_on_target();
	close(from.fd);
	return done;
}

static bool copy_node(const struct visit *file)
{
	static struct buffer text;
	const struct stat *st = &file->st;
	int dir = trail_dir(&to);

	if (S_ISLNK(st->st_mode) && !link_load(file->dir, file->name, &text))
		return fail_on(file->path);
	if (S_ISLNK(st->st_mode) ? symlinkat(text.data, dir, to.name)
	                         : mknodat(dir, to.name, (st->st_mode & S_IFMT) | creation_mode(st),
	                                   st->st_rdev))
		return fail_on_target();
	preserve(st, -1, -1);
	return true;
}

static void remember_copy(const struct visit *file)
{
	const char *below = to.path.data + strlen(top_name);
	size_t top_size = strlen(final_name), size = top_size + strlen(below) + 1;
	struct stat st;

	if (fstatat(trail_dir(&to), to.name, &st, AT_SYMLINK_NOFOLLOW))
		return;
	struct first_copy *first = allocate(sizeof *first + size);
	*first = (struct first_copy){ tree_number, st.st_dev,        st.st_ino,
		                      st.st_size,  file->st.st_size, top_size };
	snprintf(first->path, size, "%s%s", final_name, below);
	inodes_put(&first_copies, &file->st, first);
}

/* Links the target to an earlier copy, if that is still there. Its path may be of any length. */
static bool link_to_copy(const struct first_copy *first, const struct stat *source)
{
	struct buffer path = { 0 };
	bool current = first->tree == tree_number;
	int dir = AT_FDCWD;
	struct stat st;

	buffer_add_text(&path, current ? top_name : "");
	buffer_add_text(&path, first->path + (current ? first->top_size : 0));
	char *name = path.data;
	for (char *slash; dir != -1 && path.data + path.size - name >= PATH_MAX &&
	                  (slash = memrchr(name, '/', PATH_MAX));
	     name = slash + 1) {
		*slash = '\0';
		int inner = openat(dir, name, O_PATH | O_DIRECTORY);
		input_close(dir);
		dir = inner;
	}
	bool linked = dir != -1 && !fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) &&
	              st.st_dev == first->device && st.st_ino == first->inode &&
	              st.st_size == first->size && source->st_size == first->source_size &&
	              !linkat(dir, name, trail_dir(&to), to.name, 0);
	input_close(dir);
	buffer_free(&path);
	return linked;
}

static bool make_link(const struct visit *file)
{
	int dir = trail_dir(&to);

	if (rules->symlink && *file->path != '/' &&
	    strchr(to.path.data + (strncmp(to.path.data, "./", 2) ? 0 : 2), '/'))
		return fail("%s: relative links can be made only in the working directory",
		            to.path.data);
	return !(rules->symlink ? symlinkat(file->path, dir, to.name)
	                        : linkat(file->dir, file->name, dir, to.name,
	                                 file->followed ? AT_SYMLINK_FOLLOW : 0)) ||
	       fail_on_target();
}

static bool same_as_source(const struct visit *file, const struct stat *old)
{
	return target_is_source(file->dir, file->name, &file->st, old) &&
	       !fail("%s and %s are the same file", file->path, to.path.data);
}

/* Whether an existing file makes way for a new one, and is not written into. */
static bool is_replaced(const struct stat *old, bool by_contents)
{
	/* Its other names may be a backup's, which writing would change too. */
	bool shared = rules->keep & KEEP_LINKS && old->st_nlink > 1;

	return rules->remove_first || shared ||
	       (rules->link || rules->symlink ? rules->force || option_last("in") == 'i'
	                                      : !by_contents);
}

/* Whether the walk may meet this file again. */
static bool has_other_names(const struct visit *file)
{
	return rules->keep & KEEP_LINKS && (file->st.st_nlink > 1 || file->followed);
}

/* Copies anything but a folder. `old` is as lstat gave it, or NULL. */
static bool copy_file(const struct visit *file, struct stat *old)
{
	const struct stat *st = &file->st;
	const struct first_copy *first = inodes_get(&first_copies, st);
	bool linking = rules->link || rules->symlink;
	bool by_contents =
		S_ISREG(st->st_mode) || !(rules->walk_flags & WALK_RECURSE || S_ISLNK(st->st_mode));
	int dir = trail_dir(&to);

	if (old) {
		if (S_ISLNK(old->st_mode) && by_contents && !linking && !rules->remove_first &&
		    fstatat(dir, to.name, old, 0))
			return option_last("in") == 'n'
			               ? false
			               : fail("%s: will not write through a dangling link",
			                      to.path.data);
		if (option_last("in") == 'n')
			return false;
		if (rules->link && same_file(st, old))
			return true;
		if (same_as_source(file, old))
			return false;
		if (S_ISDIR(old->st_mode))
			return fail("%s: cannot replace a directory with a file", to.path.data);
		if (target_is_kept(st, old, to.path.data)) {
			/* A target that -u finds up to date stands for the copy. */
			if (option['i'] || !has_other_names(file))
				return false;
			if (!first) {
				remember_copy(file);
				return false;
			}
		}
		if (first || is_replaced(old, by_contents)) {
			if (unlinkat(dir, to.name, 0))
				return fail_on_target();
			old = NULL;
		}
	}
	if (linking)
		return make_link(file);
	if (first && link_to_copy(first, st))
		return true;
	bool done = by_contents ? copy_contents(file, old) : copy_node(file);
	if (done && has_other_names(file))
		remember_copy(file);
	return done;
}

/* The owner can write to a new folder until it is left. */
static bool enter_folder(struct visit *folder, const struct stat *old)
{
	if (!(rules->walk_flags & WALK_RECURSE))
		return fail("%s: is a directory, and -R was not given", folder->path);
	if (folder->depth && !folder->foreign && same_file(&folder->st, &top_folder))
		return fail("%s: cannot copy a directory into itself", folder->path);
	if (old && same_as_source(folder, old))
		return false;
	if (old && !S_ISDIR(old->st_mode))
		return fail("%s: cannot replace a file with a directory", to.path.data);
	folder->marked = !old;
	if ((!old && mkdirat(trail_dir(&to), to.name, creation_mode(&folder->st) | 0700)) ||
	    !trail_enter(&to, O_PATH | O_NOFOLLOW))
		return fail_on_target();
	if (!folder->depth)
		fstat(trail_dir(&to), &top_folder);
	return true;
}

/* Gives a folder its status, now that nothing more is put into it. */
static void finish_folder(const struct visit *folder)
{
	mode_t lent = folder->marked && !(rules->keep & KEEP_MODE) ? 0700 & ~folder->st.st_mode : 0;
	struct stat st;

	if (rules->keep & ~KEEP_LINKS) {
		int from = openat(folder->dir, folder->name, O_RDONLY | O_DIRECTORY);
		int into = openat(trail_dir(&to), to.name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);

		preserve(&folder->st, from, into);
		input_close(from);
		input_close(into);
	}
	if (lent && (fstatat(trail_dir(&to), to.name, &st, 0) ||
	             fchmodat(trail_dir(&to), to.name, st.st_mode & 07777 & ~lent, 0))) {
		fail_on_target();
	}
}

static bool copy_visited(struct visit *file)
{
	struct stat st, *old = &st;

	if (file->leaving) {
		trail_leave(&to);
		finish_folder(file);
		return true;
	}
	trail_select(&to, file->depth ? file->name : top_name);
	if (fstatat(trail_dir(&to), to.name, old, AT_SYMLINK_NOFOLLOW)) {
		if (errno != ENOENT)
			return fail_on_target();
		old = NULL;
	}
	bool folder = S_ISDIR(file->st.st_mode);
	bool done = folder ? enter_folder(file, old) : copy_file(file, old);
	if (done && rules->verbose && !(folder && old))
		out_format("'%s' -> '%s'\n", file->path, to.path.data);
	return done;
}

bool copy_tree(const char *source, const char *target, const char *final,
               const struct copy_rules *chosen)
{
	unsigned failures = failure_count;

	rules = chosen;
	top_name = target;
	final_name = final;
	tree_number++;
	walk(source, rules->walk_flags, copy_visited);
	return failure_count == failures;
}

static bool make_parent(struct visit *folder, const char *target)
{
	struct stat st;

	if (stat(folder->name, &folder->st))
		return fail_on(folder->name);
	errno = ENOTDIR;
	if (!S_ISDIR(folder->st.st_mode))
		return fail_on(folder->name);
	if (!stat(target, &st))
		return S_ISDIR(st.st_mode) || fail_on(target);
	if (mkdir(target, creation_mode(&folder->st) | 0700))
		return fail_on(target);
	folder->marked = true;
	if (rules->verbose)
		out_format("%s -> %s\n", folder->name, target);
	return true;
}

/* The folders within the first `made` bytes of the source have their copies already. */
static bool copy_below(const char *source, const char *target, size_t made)
{
	struct buffer from = { 0 }, into = { 0 };

	made += strspn(source + made, "/");
	if (source + made >= path_last(source))
		return copy_tree(source, target, target, rules);
	made += strcspn(source + made, "/");
	buffer_add(&from, source, made);
	buffer_add(&into, target, strlen(target) - strlen(source + made));
	struct visit folder = { .dir = AT_FDCWD, .name = from.data };
	bool entered = make_parent(&folder, into.data);
	bool done = entered && copy_below(source, target, made);
	if (entered) {
		trail_select(&to, into.data);
		finish_folder(&folder);
	}
	buffer_free(&from);
	buffer_free(&into);
	return done;
}

bool copy_with_parents(const char *source, const char *target, const struct copy_rules *chosen)
{
	rules = chosen;
	return copy_below(source, target, 0);
}
