/* Programs whose own makefile lists and builds their objects. */
#pragma once

#include "build/capture/locate.h"
#include "build/capture/make_tool.h"

struct make_run;

struct makefiles {
	struct make_tools tools;
	VEC(struct make_run *) runs;
};

/* Whether the program needs its makefile: for its objects, or for objpaths that it makes. */
bool makefile_is_needed(const struct capture_context *context, const struct origin *origin);
/* Queues the program's probe. Null on failure. */
[[nodiscard]] struct make_run *makefile_add(struct capture_context *context,
                                            struct makefiles *makefiles,
                                            const struct config_program *program,
                                            const struct origin *origin);
/* Queues the builds, once the probes have run. */
[[nodiscard]] bool makefile_build_all(struct capture_context *context,
                                      const struct makefiles *makefiles);

/* What a finished build gives. */
const struct words *makefile_objects(const struct make_run *run);
bool makefile_used_cxx(const struct make_run *run);
