/* Link-time optimisation, for programs whose objects ask for it. */
#pragma once

#include "link/input/link.h"

/* The same link, with the generated objects among its inputs. Null after reporting. */
[[nodiscard]] struct link *lto_compile(struct drivers *drivers, const struct link *link);
