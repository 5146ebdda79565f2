/* The two distributions that the confidence intervals need. */
#pragma once

#include <stddef.h>

/* The chance of at most that many heads in tosses of a fair coin. */
double distribution_heads(size_t heads, size_t tosses);
/* The value that Student's t exceeds with the chance tail, which is at most a half. */
double distribution_t_critical(double tail, double freedom);
