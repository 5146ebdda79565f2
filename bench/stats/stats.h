/* Summaries of samples, and ratios between them with confidence intervals. */
#pragma once

#include "base/vec.h"

VEC_NAMED(samples, double);

/* What too few samples cannot give is NaN. */
struct summary {
	size_t count;
	double min, max, median, mean, deviation;
	size_t outliers; /* more than three interquartile ranges outside the quartiles */
};

struct estimate {
	double value, low, high;
};

struct samples stats_sorted(struct region *region, const struct samples *samples);
double stats_quantile(const struct samples *sorted, double share);
double stats_median(const struct samples *samples);
double stats_mean(const struct samples *samples);
struct summary stats_summarise(const struct samples *samples);

/*
 * The median, between the order statistics that the sign test gives. This assumes nothing of the
 * distribution, which suits times with their long tails. confidence is a share, such as 0.95.
 */
struct estimate stats_median_interval(const struct samples *samples, double confidence);
/* For samples taken in the same rounds: the median of each round's own ratio, so drift cancels. */
struct estimate stats_paired_ratio(const struct samples *samples, const struct samples *base,
                                   double confidence);
/* For unrelated samples: the ratio of geometric means, by Welch's t on the logarithms. */
struct estimate stats_unpaired_ratio(const struct samples *samples, const struct samples *base,
                                     double confidence);
/* The mean less the base's, by Welch's t. */
struct estimate stats_difference(const struct samples *samples, const struct samples *base,
                                 double confidence);

/* "slower" or "faster" if the whole interval is further from 1 than the share least_effect. */
const char *stats_verdict(struct estimate ratio, double least_effect);
