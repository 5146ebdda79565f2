#include "build/package/tree.h"

#include "base/file.h"
#include "build/package/notes.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* HOME/sources holds these two notes for each file that was copied. */
enum { SOURCE_NAME = 'n', SOURCE_STATE = 's' };

struct scan {
	struct region *region;
	struct diag *diag;
	struct place place;
	struct tree *tree;
	struct stamp *stamp;
	const char *work;
	struct words open; /* the real paths of the folders being listed */
};

static int is_wanted(const struct dirent *entry)
{
	const char *name = entry->d_name;
	bool is_backup = text_ends_with(name, "~") || text_after(name, ".#") ||
	                 (*name == '.' && text_ends_with(name, ".swp"));

	/* The last few would carry over what the user once configured. */
	return !is_backup && !TEXT_IS(name, ".", "..", ".git", ".hg", ".svn", ".bzr", ".pc",
	                              "autom4te.cache", "config.status", "config.cache",
	                              "config.log", "CMakeCache.txt", "CMakeFiles", ".deps");
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

/* With "package .", the work folder and the binary lie in the tree. */
static bool is_ours(const struct scan *scan, const char *path)
{
	struct region *region = scan->region;

	if (text_ends_with(path, ".work"))
		return file_is_regular(path_join(region, path, "lock"));
	const char *rest = text_after(scan->work, path);
	return rest && TEXT_IS(rest, "", ".work");
}

/* A link into the tree must lead into the copy, and one out of it must still lead somewhere. */
static void follow_link(const struct scan *scan, const char *path, struct tree_file *file)
{
	struct region *region = scan->region;
	const char *real = path_real(region, path);
	char text[PATH_MAX] = "";

	if (readlink(path, text, sizeof(text) - 1) < 0 || access(path, F_OK) != 0) {
		file->target = region_strdup(region, text);
	} else if (path_is_under(real, scan->tree->source)) {
		struct words steps = {};

		for (const char *at = file->name; (at = strchr(at, '/')); at++)
			words_add(region, &steps, "../");
		file->target = region_printf(region, "%s.%s", words_join(region, &steps, ""),
		                             real + strlen(scan->tree->source));
	} else {
		bool stays = *text == '/' && !file_is_regular(real);

		VEC_EACH (folder, &scan->open)
			stays |= path_is_under(*folder, real);
		if (stays || stat(real, &file->status) != 0)
			file->target = real;
	}
}

static bool scan_folder(struct scan *scan, const char *name)
{
	struct region *region = scan->region;
	const char *folder =
		name ? path_join(region, scan->tree->source, name) : scan->tree->source;
	struct dirent **entries;
	bool ok = true;

	stamp_add(region, scan->stamp, folder);
	int count = scandir(folder, &entries, is_wanted, by_name);
	if (count < 0)
		return diag_error(scan->diag, scan->place, "cannot read the folder %s: %m", folder);
	words_add(region, &scan->open, path_real(region, folder));
	for (int i = 0; i < count; i++) {
		const char *base = region_strdup(region, entries[i]->d_name);
		const char *path = path_join(region, folder, base);
		struct tree_file file = { .name = path_join(region, name, base) };

		free(entries[i]);
		if (!ok || is_ours(scan, path))
			continue;
		stamp_add(region, scan->stamp, path);
		if (lstat(path, &file.status) != 0)
			continue;
		if (S_ISLNK(file.status.st_mode))
			follow_link(scan, path, &file);
		if (file.target || S_ISREG(file.status.st_mode) || S_ISDIR(file.status.st_mode))
			VEC_PUSH(region, &scan->tree->files, file);
		if (S_ISDIR(file.status.st_mode))
			ok = scan_folder(scan, file.name);
	}
	free(entries);
	scan->open.count--;
	return ok;
}

bool tree_scan(struct region *region, struct diag *diag, struct place place, struct tree *tree,
               const char *work, struct stamp *stamp)
{
	struct scan scan = { region, diag, place, tree, stamp, work, {} };

	return scan_folder(&scan, nullptr);
}

static const char *state_of(struct region *region, const struct tree_file *file)
{
	return file->target                    ? region_printf(region, "->%s", file->target)
	       : S_ISDIR(file->status.st_mode) ? "/"
	                                       : stamp_state_of(region, &file->status);
}

static bool write_index(struct region *region, struct diag *diag, const struct tree *tree,
                        const char *home)
{
	struct words notes = {};

	VEC_EACH (file, &tree->files) {
		notes_add(region, &notes, SOURCE_NAME, file->name);
		notes_add(region, &notes, SOURCE_STATE, state_of(region, file));
	}
	return notes_write(region, diag, path_join(region, home, "sources"), &notes);
}

static bool is_program(const struct tree_file *file, const char *path)
{
	return (file->status.st_mode & S_IXUSR) && file_starts_with(path, "\177ELF");
}

static bool is_product(const struct tree_file *file, const char *path)
{
	const char *dot = strrchr(path_base(path), '.');

	return (dot && TEXT_IS(dot, ".o", ".lo", ".a", ".la", ".gch")) || is_program(file, path);
}

static const char *path_in_copy(struct region *region, const char *home, const char *name)
{
	return region_printf(region, "%s/tree/%s", home, name);
}

/* edited gives the file the present time, so that make sees it whatever time the user's has. */
static bool copy_file(struct region *region, struct diag *diag, const struct tree *tree,
                      const struct tree_file *file, const char *to, bool edited)
{
	const char *from = path_join(region, tree->source, file->name);
	struct timespec times[2] = { {}, file->status.st_mtim };

	if (file->target)
		return file_symlink(diag, file->target, to);
	if (S_ISDIR(file->status.st_mode))
		return file_make_folders(region, diag, to);
	/*
	 * What the user built with another compiler is made to look ancient. Make then builds it
	 * again if it can, and keeps it if the package came with it.
	 */
	if (edited || times[1].tv_sec > time(nullptr))
		times[1].tv_nsec = UTIME_NOW;
	else if (is_product(file, from))
		times[1] = (struct timespec){ .tv_sec = 1 };
	mode_t mode = (file->status.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR;
	if (strcmp(path_base(to), "configure") == 0)
		mode |= S_IXUSR;
	unlink(to);
	if (!file_copy(from, to, mode) || utimensat(AT_FDCWD, to, times, 0) != 0)
		return diag_error(diag, IN_FILE(from), "cannot copy it to %s: %m", to);
	return true;
}

bool tree_copy(struct region *region, struct diag *diag, const struct tree *tree, const char *home)
{
	if (!file_make_folders(region, diag, path_join(region, home, "tree")))
		return false;
	VEC_EACH (file, &tree->files)
		if (!copy_file(region, diag, tree, file, path_in_copy(region, home, file->name),
		               false))
			return false;
	return write_index(region, diag, tree, home);
}

static bool was_read(const char *path)
{
	struct stat status;

	return stat(path, &status) != 0 || status.st_atim.tv_sec != 0;
}

static bool tells_of_reads(struct region *region, const char *home)
{
	const char *path = path_join(region, home, "sources");
	const struct timespec times[2] = { {}, { .tv_nsec = UTIME_OMIT } };

	return utimensat(AT_FDCWD, path, times, 0) == 0 &&
	       file_read(region, path, SIZE_MAX, nullptr) && was_read(path);
}

struct words tree_files_read(struct region *region, const struct tree *tree, const char *home)
{
	struct words names = {};

	if (tells_of_reads(region, home))
		VEC_EACH (file, &tree->files)
			if (S_ISREG(file->status.st_mode) &&
			    was_read(path_in_copy(region, home, file->name)))
				words_add(region, &names, file->name);
	return names;
}

static bool is_same(const char *source, const struct tree_file *file, const char *copy)
{
	struct stat status;

	if (stat(copy, &status) != 0 || status.st_size != file->status.st_size ||
	    ((status.st_mode ^ file->status.st_mode) & S_IXGRP))
		return false;
	struct region *scratch = region_new();
	bool same = file_same_contents(scratch, source, copy);
	region_free(scratch);
	return same;
}

bool tree_update(struct region *region, struct diag *diag, const struct tree *tree,
                 const char *home, struct tree_changes *changes)
{
	struct words index = notes_read(region, path_join(region, home, "sources"));
	bool knows_reads = tells_of_reads(region, home);
	struct map states = {};
	size_t kept = 0;

	for (size_t i = 0; i + 1 < index.count; i += 2)
		map_put(region, &states, index.items[i] + 1, index.items[i + 1] + 1);
	VEC_EACH (file, &tree->files) {
		const char *old = map_get(&states, file->name);

		kept += old != nullptr;
		if (old && strcmp(old, state_of(region, file)) == 0)
			continue;
		const char *from = path_join(region, tree->source, file->name);
		const char *to = path_in_copy(region, home, file->name);
		/* A program that appears in the tree is most likely the one that we made. */
		if (!S_ISREG(file->status.st_mode) ||
		    (old ? strchr("/-", *old) != nullptr : !is_program(file, from)))
			return changes->reshaped = true;
		struct tree_edit edit = { file->name, !knows_reads || was_read(to) };
		if (!old || is_same(from, file, to))
			continue;
		VEC_PUSH(region, &changes->edits, edit);
		if (!copy_file(region, diag, tree, file, to, true))
			return false;
	}
	changes->reshaped = kept != index.count / 2;
	return write_index(region, diag, tree, home);
}
