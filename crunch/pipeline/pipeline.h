/* The stages from link lines to the finished binary, in order. */
#pragma once

#include "capture/capture.h"

struct layout;

struct pipeline_options {
	const char *output; /* its basename is the binary's own name */
	const char *work;   /* from pipeline_open_work */
	unsigned jobs;      /* 0 for the default */
	bool no_arena;      /* as if the config said "arena off" */
	bool no_ordering;   /* leave code in link order, to measure what the layout gains */
	const char *dump;   /* a stage to print on stdout, or NULL */
};

/*
 * Makes the work folder, OUTPUT.work unless work names another, and waits for its lock, which is
 * held until the arena is freed. Returns the absolute path, or NULL.
 */
const char *pipeline_open_work(struct arena *arena, struct diag *diag, const char *output,
                               const char *work);

/* Writes the output, unless it is up to date, and keeps its twin with symbols. */
bool pipeline_crunch(struct arena *arena, struct diag *diag, const struct config *config,
                     const struct capture *capture, const struct pipeline_options *options);
/* The same, for those who also want to know what went where. NULL on failure. */
const struct layout *pipeline_explain(struct arena *arena, struct diag *diag,
                                      const struct config *config, const struct capture *capture,
                                      const struct pipeline_options *options);

/* The path of the unstripped twin. */
const char *pipeline_twin(struct arena *arena, const struct pipeline_options *options);
