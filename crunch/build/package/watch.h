/* Recording the links of a build that the user runs. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

/*
 * Runs the command, and adds its links to the record at path, even if it fails. Files that the
 * record needs and the build did not keep go in PATH.files. Returns the command's status, or -1
 * after reporting an error.
 */
int watch_command(struct region *region, struct diag *diag, const char *path,
                  const struct words *command);
