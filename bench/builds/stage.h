/*
 * Builds run from fresh copies in one folder, so that all are on one file system and were written
 * the same way. The folder also holds the scratch folder that commands run in.
 */
#pragma once

#include "builds/build.h"

/* As report/scratch.h makes it. */
#define STAGE_SCRATCH "scratch"

/* Makes a new stage inside the folder. It goes with the region, or when this process is killed. */
[[nodiscard]] const char *stage_open(struct region *region, struct diag *diag, const char *inside);
/* Copies an executable to stage/folder/name, and returns that path or null. */
[[nodiscard]] const char *stage_file(struct region *region, struct diag *diag, const char *stage,
                                     const char *file, const char *folder, const char *name);
/* Copies a build's files, gives each entry its name, and sets its folder and staged_files. */
[[nodiscard]] bool stage_build(struct region *region, struct diag *diag, const char *stage,
                               struct build *build);
