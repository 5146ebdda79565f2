/* Dates as users write them. Each function dies on an invalid one. */
#ifndef PROGS_WHEN_H
#define PROGS_WHEN_H

#include "prog.h"

struct timespec when_now(void);
/* @SECONDS, or what lib/phrase.h reads. What is left out is from `base`. */
struct timespec when_parse(const char *text, struct timespec base);
/* [[CC]YY]MMDDhhmm[.ss], or with `year_last` MMDDhhmm[[CC]YY][.ss]. */
struct timespec when_parse_digits(const char *text, bool year_last);

#endif
