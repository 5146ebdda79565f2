/*
 * LTO objects hold no machine code until a program is linked. So we let the toolchain link the
 * program alone, keep the objects that it generates on the way, and use those in their place.
 */
#pragma once

#include "load/link.h"

/* The link with those objects before input number position. Null after reporting. */
[[nodiscard]] struct link *lto_compile(struct drivers *drivers, const struct link *link,
                                       size_t position);
