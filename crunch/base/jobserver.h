/*
 * Make's jobserver is a pipe holding one byte for each free slot. A process runs one job for free,
 * and takes a byte for each further one. Only the job pool uses this.
 */
#pragma once

#include "base/region.h"

struct jobserver {
	unsigned limit;
	int reader, writer; /* inherited by children; -1 if there is no pipe */
	int poller;         /* our own reading end, which never blocks */
};

/* Joins the server that MAKEFLAGS names, or starts one. The region closes it. */
struct jobserver *jobserver_open(struct region *region, unsigned limit);
/* False if no slot is free now. */
[[nodiscard]] bool jobserver_take(const struct jobserver *server, char *token);
void jobserver_give(const struct jobserver *server, char token);
