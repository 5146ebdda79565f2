/* A driver given -### prints the commands that it would run, each on a line after a space. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

/* Stands for a program's own inputs in a question, and so shows their place in the answer. */
#define QUESTION_MARKER "--crunch-inputs"

/* The linker's command in the answer to a question that had the marker; empty if there is none. */
struct words question_link_command(struct region *region, const char *answer);
/* False after reporting that the driver does not show how it links, as gcc and clang do. */
[[nodiscard]] bool question_check_driver(struct region *region, struct diag *diag,
                                         struct place place, const struct words *driver);
