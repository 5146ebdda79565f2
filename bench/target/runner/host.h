/* The machine's clock, and what a result says about the machine. Each text lasts until the
 * function's next call. */
#pragma once

/* Monotonic microseconds. */
double host_clock(void);
const char *host_kernel(void);
const char *host_processor(void);
/* The type of the file system that holds the path. */
const char *host_file_system(const char *path);
