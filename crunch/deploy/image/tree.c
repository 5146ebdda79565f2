#include "deploy/image/tree.h"

#include "base/file.h"

#include <fts.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const struct image_file *tree_find(const struct image_tree *tree, const char *path)
{
	return map_get(&tree->by_path, path);
}

bool tree_put(struct region *region, struct diag *diag, struct image_tree *tree,
              struct image_file file)
{
	struct image_file *old = map_get(&tree->by_path, file.path);
	const char *folder = path_folder(region, file.path);

	/* This also keeps files from being written through a symlink when the image is unpacked. */
	if (old && S_ISDIR(old->mode) != S_ISDIR(file.mode))
		return diag_error(diag, IN_FILE(file.source), "/%s is %s folder in the image",
		                  file.path,
		                  S_ISDIR(old->mode) ? "already a" : "already there, and is not a");
	if (old) {
		*old = file;
		return true;
	}
	if (strlen(file.path) >= PATH_MAX)
		return diag_error(diag, IN_FILE(file.source), "its path in the image is too long");
	const struct image_file *parent = tree_find(tree, folder);
	if (!TEXT_IS(folder, ".") && !(parent && S_ISDIR(parent->mode)) &&
	    !tree_put(region, diag, tree,
	              (struct image_file){ folder, S_IFDIR | 0755, .source = file.source }))
		return false;
	struct image_file *copy = region_copy(region, &file, sizeof(file));
	VEC_PUSH(region, &tree->files, copy);
	map_put(region, &tree->by_path, file.path, copy);
	return true;
}

static bool add_entry(struct region *region, struct diag *diag, struct image_tree *tree,
                      const FTSENT *entry, const char *path)
{
	const struct stat *status = entry->fts_statp;
	struct image_file file = { path, status->st_mode,
		                   .source = region_strdup(region, entry->fts_path) };
	char text[PATH_MAX];

	if (S_ISSOCK(file.mode)) {
		diag_warning(diag, IN_FILE(file.source), "a socket is left out");
		return true;
	}
	/* An empty folder or a device node tells nobody anything. */
	if (S_ISREG(file.mode))
		for (const FTSENT *up = entry; up->fts_level >= 0; up = up->fts_parent)
			tree->is_private |=
				!(up->fts_statp->st_mode & (up == entry ? S_IROTH : S_IXOTH));
	/* An overlay has no say in the modes of / and of /tmp, which is sticky. */
	if (S_ISDIR(file.mode) &&
	    (!*path || (tree_find(tree, path) && (tree_find(tree, path)->mode & S_ISVTX))))
		return true;
	if (S_ISLNK(file.mode)) {
		ssize_t length = readlink(file.source, text, sizeof(text));

		if (length < 0)
			return diag_error(diag, IN_FILE(file.source), "cannot read: %m");
		file.bytes = region_copy(region, text, length);
	} else if (S_ISREG(file.mode)) {
		file.size = status->st_size;
		if (status->st_nlink > 1) {
			file.identity.device = status->st_dev;
			file.identity.inode = status->st_ino;
		}
	} else if (S_ISCHR(file.mode) || S_ISBLK(file.mode)) {
		file.device = status->st_rdev;
	}
	return tree_put(region, diag, tree, file);
}

static bool add_walk(struct region *region, struct diag *diag, struct image_tree *tree,
                     const char *source, const char *top, const char *skipped)
{
	FTS *walk = fts_open((char *[]){ (char *)source, nullptr },
	                     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, nullptr);
	struct stat skip = {};
	bool ok = true;

	if (!walk)
		return diag_error(diag, IN_FILE(source), "cannot read: %m");
	stat(skipped, &skip);
	for (const FTSENT *entry; ok && (entry = fts_read(walk));) {
		const struct stat *status = entry->fts_statp;
		const char *below = entry->fts_level ? entry->fts_path + strlen(source) : "";

		if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
		    entry->fts_info == FTS_NS)
			ok = diag_error(diag, IN_FILE(entry->fts_path), "cannot read: %s",
			                strerror(entry->fts_errno));
		else if (status->st_dev == skip.st_dev && status->st_ino == skip.st_ino)
			ok = entry->fts_level || diag_error(diag, IN_FILE(source),
			                                    "the image would replace this input");
		else if (entry->fts_info != FTS_DP)
			ok = add_entry(
				region, diag, tree, entry,
				path_clean(region, region_printf(region, "%s/%s", top, below)));
	}
	fts_close(walk);
	return ok;
}

/* A pipe of the shell's, as in <(command) or /dev/stdin, stands for what comes out of it. */
static bool is_stream(const char *source)
{
	struct stat link, status;

	return lstat(source, &link) == 0 && S_ISLNK(link.st_mode) && stat(source, &status) == 0 &&
	       (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

static bool add_stream(struct region *region, struct diag *diag, struct image_tree *tree,
                       const char *source, const char *path)
{
	enum { MAX_STREAM_SIZE = 1 << 30 };
	struct image_file file = { path, S_IFREG | 0644, .source = source };

	if (!(file.bytes = file_read(region, source, MAX_STREAM_SIZE, &file.size)))
		return diag_error(diag, IN_FILE(source), "cannot read: %m");
	return tree_put(region, diag, tree, file);
}

bool tree_add(struct region *region, struct diag *diag, struct image_tree *tree,
              const char *addition, const char *skipped)
{
	const char *source = addition, *path = "/", *colon = strchr(addition, ':');

	/* Either side may hold colons: the source is the longest part that exists. */
	for (const char *at = colon; at && access(addition, F_OK) != 0; at = strchr(at + 1, ':')) {
		const char *before = region_copy(region, addition, at - addition);

		if (at == colon || access(before, F_OK) == 0)
			source = before, path = at + 1;
	}
	if (access(source, F_OK) != 0)
		return diag_error(diag, IN_FILE(source), "cannot add it to the image: %m");
	const char *top = path_clean(region, path);
	if (!top)
		return diag_error(diag, IN_FILE(source), "'%s' is not a path inside the image",
		                  path);
	const struct image_file *there = tree_find(tree, top);
	if (!file_is_folder(source) &&
	    (!*top || text_ends_with(path, "/") || (there && S_ISDIR(there->mode))))
		top = path_join(region, top, path_base(source));
	return is_stream(source) ? add_stream(region, diag, tree, source, top)
	                         : add_walk(region, diag, tree, source, top, skipped);
}

static int compare_paths(const void *one, const void *other)
{
	return strcmp((*(struct image_file *const *)one)->path,
	              (*(struct image_file *const *)other)->path);
}

void tree_sort(struct image_tree *tree)
{
	VEC_SORT(&tree->files, compare_paths);
}
