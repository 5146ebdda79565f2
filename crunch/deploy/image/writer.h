/* Turns an image's files into an archive. */
#pragma once

#include "deploy/image/format.h"
#include "deploy/image/tree.h"

/* The tree is sorted. The file at path keeps its old contents unless this succeeds. */
[[nodiscard]] bool writer_run(struct region *region, struct diag *diag,
                              const struct image_tree *tree, struct image_format format,
                              time_t date, const char *path);
