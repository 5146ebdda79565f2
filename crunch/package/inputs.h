/* Small operations on a build's files, shared by crunchgen and the recorder. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

#include <sys/stat.h>

bool input_is_newer(const struct stat *one, const struct stat *other);
bool input_starts_with(const char *path, const char *magic);
bool input_contains(struct arena *arena, const char *path, const char *text);
/* Whether -lNAME is one of libc's own libraries. */
bool input_is_part_of_libc(const char *name);
/* Whether a folder of this name holds tests, by custom. */
bool input_is_test_folder(const char *name);
/* Copies a file to a new one. False with errno set. */
bool input_copy(const char *from, const char *to, mode_t mode);
/* Makes path a symlink, in place of any file there. */
bool input_link(struct diag *diag, const char *target, const char *path);
/* "VARIABLE=FIRST:REST", where REST is the list that the variable holds now. */
const char *input_extend_variable(struct arena *arena, const char *variable, const char *first);
/* Whether the path is the folder or lies under it, going by the text alone. */
bool input_is_under(const char *path, const char *folder);
/* Whether the argument names a shared library: libz.so, or libz.so.1.2. */
bool input_is_shared(const char *argument);
/* The static library beside the shared one that the argument names, or else the argument. */
const char *input_prefer_static(struct arena *arena, const char *folder, const char *argument);
