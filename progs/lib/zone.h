/*
 * Local time. Only localtime_r is asked, because the mktime of musl and of glibc settle a skipped
 * or repeated hour differently. A `wall` time is what the clock shows, counted as if it were UTC.
 */
#ifndef PROGS_ZONE_H
#define PROGS_ZONE_H

#include "prog.h"

/* Dies if the time is out of range. */
struct tm zone_local(time_t when);
/*
 * The moment at which the local clock shows `wall`. *east is a first guess at the offset from UTC,
 * which decides in a repeated hour, and becomes the offset that was used. In a skipped hour it is
 * the offset from before the change.
 */
time_t zone_moment(time_t wall, long *east);
/* Looks within a year of `near` for a time with that tm_isdst. */
bool zone_find_season(time_t near, bool summer, struct tm *found);

#endif
