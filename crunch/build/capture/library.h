/* A folder of sources in a list of libraries stands for an archive of them. */
#pragma once

#include "build/capture/context.h"

struct libraries {
	VEC(struct library *) all;
	struct map by_folder;
};

/* The list with each folder replaced by its archive. *cxx is set if one of them holds C++. */
struct words library_replace(struct capture_context *context, struct libraries *libraries,
                             struct place place, const struct words *list, bool *cxx);
/* Each queues its tasks. The objects must be there before the archives are queued. */
[[nodiscard]] bool library_compile_all(struct capture_context *context,
                                       struct libraries *libraries);
void library_archive_all(struct capture_context *context, const struct libraries *libraries);
