#include "stats/stats.h"

#include "stats/distribution.h"

#include <math.h>

enum { OUTLIER_RANGES = 3 };

static int by_value(const void *one, const void *other)
{
	return ORDER(*(const double *)one, *(const double *)other);
}

struct samples stats_sorted(struct region *region, const struct samples *samples)
{
	struct samples sorted = {};

	VEC_EACH (value, samples)
		VEC_PUSH(region, &sorted, *value);
	VEC_SORT(&sorted, by_value);
	return sorted;
}

double stats_quantile(const struct samples *sorted, double share)
{
	if (!sorted->count)
		return NAN;
	double position = share * (sorted->count - 1);
	size_t below = position;
	double low = sorted->items[below];

	return position > below ? low + (position - below) * (sorted->items[below + 1] - low) : low;
}

double stats_median(const struct samples *samples)
{
	return stats_summarise(samples).median;
}

double stats_mean(const struct samples *samples)
{
	long double sum = 0;

	VEC_EACH (value, samples)
		sum += *value;
	return samples->count ? sum / samples->count : NAN;
}

static double variance(const struct samples *samples)
{
	double mean = stats_mean(samples), squares = 0;

	VEC_EACH (value, samples)
		squares += (*value - mean) * (*value - mean);
	return samples->count > 1 ? squares / (samples->count - 1) : NAN;
}

struct summary stats_summarise(const struct samples *samples)
{
	struct region *region = region_new();
	struct samples sorted = stats_sorted(region, samples);
	struct summary summary = {
		.count = sorted.count,
		.min = stats_quantile(&sorted, 0),
		.max = stats_quantile(&sorted, 1),
		.median = stats_quantile(&sorted, 0.5),
		.mean = stats_mean(&sorted),
		.deviation = sqrt(variance(&sorted)),
	};
	double low = stats_quantile(&sorted, 0.25), high = stats_quantile(&sorted, 0.75);
	double reach = OUTLIER_RANGES * (high - low);

	VEC_EACH (value, &sorted)
		summary.outliers += *value < low - reach || *value > high + reach;
	region_free(region);
	return summary;
}

struct estimate stats_median_interval(const struct samples *samples, double confidence)
{
	struct region *region = region_new();
	struct samples sorted = stats_sorted(region, samples);
	struct estimate median = { stats_quantile(&sorted, 0.5), NAN, NAN };
	size_t n = sorted.count, rank = 0;
	double tail = (1 - confidence) / 2;

	/* Bisects for the innermost rank, from each end, that still gives the confidence. */
	for (size_t beyond = n / 2; rank < beyond;) {
		size_t middle = (rank + beyond) / 2;

		if (distribution_heads(middle, n) <= tail)
			rank = middle + 1;
		else
			beyond = middle;
	}
	if (rank) {
		/* Ranks give only some levels; Hettmansperger and Sheather (1986) interpolate. */
		double outer = distribution_heads(rank - 1, n);
		double part = (tail - outer) / (distribution_heads(rank, n) - outer);
		double inward =
			2 * rank < n ? (n - rank) * part / (rank + (n - 2 * rank) * part) : 0;

		median.low = stats_quantile(&sorted, (rank - 1 + inward) / (n - 1));
		median.high = stats_quantile(&sorted, 1 - (rank - 1 + inward) / (n - 1));
	}
	region_free(region);
	return median;
}

struct estimate stats_paired_ratio(const struct samples *samples, const struct samples *base,
                                   double confidence)
{
	struct region *region = region_new();
	struct samples ratios = {};

	for (size_t i = 0; i < samples->count && i < base->count; i++)
		VEC_PUSH(region, &ratios, samples->items[i] / base->items[i]);
	struct estimate ratio = stats_median_interval(&ratios, confidence);
	region_free(region);
	return ratio;
}

struct estimate stats_difference(const struct samples *samples, const struct samples *base,
                                 double confidence)
{
	double value = stats_mean(samples) - stats_mean(base);
	double one = variance(samples) / samples->count, other = variance(base) / base->count;
	double reach = one + other; /* stays as it is when 0 or NaN */

	if (reach > 0) {
		double share = one / reach;
		double freedom = 1 / (share * share / (samples->count - 1) +
		                      (1 - share) * (1 - share) / (base->count - 1));

		reach = sqrt(reach) * distribution_t_critical((1 - confidence) / 2, freedom);
	}
	return (struct estimate){ value, value - reach, value + reach };
}

static struct samples logarithms(struct region *region, const struct samples *samples)
{
	struct samples logs = {};

	VEC_EACH (value, samples)
		VEC_PUSH(region, &logs, log(*value));
	return logs;
}

struct estimate stats_unpaired_ratio(const struct samples *samples, const struct samples *base,
                                     double confidence)
{
	struct region *region = region_new();
	struct samples one = logarithms(region, samples), other = logarithms(region, base);
	struct estimate gap = stats_difference(&one, &other, confidence);

	region_free(region);
	return (struct estimate){ exp(gap.value), exp(gap.low), exp(gap.high) };
}

const char *stats_verdict(struct estimate ratio, double least_effect)
{
	if (isnan(ratio.low))
		return "no difference shown (too few runs)";
	if (ratio.low > 1 + least_effect)
		return "slower";
	return ratio.high < 1 / (1 + least_effect) ? "faster" : "no difference shown";
}
