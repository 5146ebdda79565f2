/* The stages from link lines to the finished binary, in order. */
#pragma once

#include "capture/capture.h"
#include "layout/layout.h"

struct pipeline_options {
	const char *output; /* its basename is the binary's own name */
	const char *work;   /* from pipeline_open_work */
	unsigned jobs;      /* 0 for the default */
	bool no_arena;      /* as if the config said "arena off" */
	bool no_ordering;   /* leave code in link order, to measure what the layout gains */
	const char *dump;   /* a stage to print on stdout, or null */
};

/*
 * Makes the work folder, OUTPUT.work unless work names another, and waits for its lock, which is
 * held until the arena is freed. Returns the absolute path, or null.
 */
[[nodiscard]] const char *pipeline_open_work(struct arena *arena, struct diag *diag,
                                             const char *output, const char *work);

/* Writes the output, unless it is up to date, and keeps its twin with symbols. */
[[nodiscard]] bool pipeline_crunch(struct arena *arena, struct diag *diag,
                                   const struct config *config, const struct capture *capture,
                                   const struct pipeline_options *options);
/* The stages up to the layout, which write no output. Null on failure. */
[[nodiscard]] const struct layout *pipeline_plan(struct arena *arena, struct diag *diag,
                                                 const struct config *config,
                                                 const struct capture *capture,
                                                 const struct pipeline_options *options);

const char *pipeline_work_folder(struct arena *arena, const char *output, const char *work);
/* The paths of the work folder's copy of the output, and of the unstripped twin. */
const char *pipeline_stripped(struct arena *arena, const char *work);
const char *pipeline_twin(struct arena *arena, const struct pipeline_options *options);
