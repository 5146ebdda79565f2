/* The parts of a link line that come from the config. */
#pragma once

#include "capture/workshop.h"

/* The cflags that a link must see too, such as -m32 and -flto, and then the ldflags. */
struct words line_flags(const struct workshop *workshop);
/* The search folders, and the shared libraries as a group, with kept symbols after them. */
struct words line_shared(const struct workshop *workshop, const struct words *libs,
                         const struct words *kept);
