/* Paths and whole files. Functions that take a diag report their own failure. */
#pragma once

#include "base/diag.h"
#include "base/output.h"

#include <sys/stat.h>
#include <sys/types.h>

/* name, if it is absolute or folder is null; otherwise folder/name. */
const char *path_join(struct region *region, const char *folder, const char *name);
const char *path_absolute(struct region *region, const char *path);
/* The path with no symlink or "..", if it exists; absolute in any case. */
const char *path_real(struct region *region, const char *path);
/* Whether the two paths lead to one existing file or folder. */
bool path_same(const char *one, const char *other);
/* Whether the path is the folder or lies under it, going by the text alone. */
bool path_is_under(const char *path, const char *folder);
const char *path_base(const char *path);
const char *path_folder(struct region *region, const char *path);
/* The running tool's folder, and an entry of the data folder that is installed with it. */
const char *path_of_tools(struct region *region);
const char *path_of_data(struct region *region, const char *name);
/* One of the programs and libraries that run inside other builds. Those may ask too. */
const char *path_of_helper(struct region *region, const char *name);

bool file_is_regular(const char *path);
bool file_is_folder(const char *path);
/* Whether others may not read the file, or enter the folder. */
bool file_is_private(const char *path);
/* By the times of modification. */
bool file_is_newer(const struct stat *one, const struct stat *other);

/* The contents and a NUL byte, or null with errno set: EFBIG past the limit. size may be null. */
[[nodiscard]] char *file_read(struct region *region, const char *path, size_t limit, size_t *size);
/* A file that cannot be read fails each of these tests. magic has at most 64 bytes. */
bool file_starts_with(const char *path, const char *magic);
bool file_contains(struct region *region, const char *path, const char *text);
bool file_same_contents(struct region *region, const char *one, const char *other);

/* Copies a file to a new one. False with errno set. */
[[nodiscard]] bool file_copy(const char *from, const char *to, mode_t mode);
/* Makes path a symlink, in place of any file there. */
[[nodiscard]] bool file_symlink(struct diag *diag, const char *target, const char *path);
[[nodiscard]] bool file_make_folders(struct region *region, struct diag *diag, const char *path);
/* Removes a tree, read-only folders too, following no symlink. An absent one is no error. */
[[nodiscard]] bool file_remove_tree(struct diag *diag, const char *path);

/* The path without empty and "." components, or null if one is ".." or too long for a name. */
const char *path_clean(struct region *region, const char *path);
