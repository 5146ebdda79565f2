/* Turns an image's files into an archive. */
#pragma once

#include "image/format.h"
#include "image/tree.h"

/* The tree is sorted. The file at path keeps its old contents unless this succeeds. */
[[nodiscard]] bool writer_run(struct arena *arena, struct diag *diag, const struct image_tree *tree,
                              struct image_format format, time_t date, const char *path);
