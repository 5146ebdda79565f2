/* The processor's and the kernel's event counters, by the names that perf gives them. */
#pragma once

#include <stdbool.h>

/* The name of each event in turn, and NULL after the last. */
const char *counter_name(unsigned index);
/* Counts in the programs that this process goes on to execute. -1 with errno set on failure. */
int counter_open(const char *name, bool user_only);
/* The count, scaled if the counter was shared; negative if it never ran. */
double counter_close(int fd);
