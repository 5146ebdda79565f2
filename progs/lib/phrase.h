/*
 * Reads a date as a person or a program writes it: items such as a day, a time, a zone and steps,
 * in any order. What is read means what it does to GNU date, and the rest is refused.
 */
#ifndef PROGS_PHRASE_H
#define PROGS_PHRASE_H

#include "prog.h"

struct phrase {
	/* How many items of each kind were read. A season is a name of the local zone. */
	int dates, years, times, weekdays, zones, seasons, steps;
	struct tm tm; /* What the items leave out stays as the caller set it. */
	long nanoseconds;
	int weekday, weeks;              /* "last Monday" is 1 and -1. */
	long east;                       /* The zone's offset from UTC, in seconds. */
	long long months, days, seconds; /* The sums of the steps. */
};

/* `now` tells which names the local zone has. False if the text is not understood. */
bool phrase_read(struct phrase *phrase, const char *text, time_t now);

#endif
