/*
 * "special PROG keep" lets other programs use some of PROG's symbols. Each program is linked as if
 * alone, so they come as a library: PROG's objects joined into one, with all else hidden.
 */
#pragma once

#include "build/capture/context.h"

/* inputs are the program's objects and own libraries. The archive, or null on failure. */
[[nodiscard]] const char *keep_make_archive(struct capture_context *context,
                                            const struct config_program *program,
                                            const struct words *inputs);
