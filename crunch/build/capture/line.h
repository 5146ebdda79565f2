/* The parts of a link line that come from the config. */
#pragma once

#include "build/capture/context.h"

/* The cflags that a link must see too, such as -m32 and -flto, and then the ldflags. */
struct words line_flags(const struct capture_context *context);
/* The search folders, and the shared libraries as a group, with kept symbols after them. */
struct words line_shared(const struct capture_context *context, const struct words *libs,
                         const struct words *kept);
