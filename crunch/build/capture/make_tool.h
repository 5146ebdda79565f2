/* Choosing between GNU make and BSD make, which read different languages. */
#pragma once

#include "build/capture/context.h"

enum make_kind { MAKE_ANY, MAKE_GNU, MAKE_BSD };

struct make_tool {
	enum make_kind kind;
	struct words command;
};

/* A zeroed one has asked no make yet what it is. */
struct make_tools {
	struct words candidates;
	struct make_tool *known;
};

/* The make that a makefile's text needs. */
enum make_kind make_tool_needed(const char *text);
/* $MAKE if it is of that kind, or else the first on PATH that is. Null after reporting. */
[[nodiscard]] const struct make_tool *make_tool_find(struct capture_context *context,
                                                     struct make_tools *tools, struct place place,
                                                     const char *makefile, enum make_kind needed);
/* Appends buildopts, with BSD make's -DNAME spelt as the tool wants. */
void make_tool_add_options(struct region *region, const struct make_tool *tool,
                           const struct words *options, struct words *argv);
/* The text with each $ doubled. */
const char *make_tool_escape(struct region *region, const char *text);
