#include "stats/stats.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

enum { OUTLIER_RANGES = 3 };

struct samples stats_sorted(struct arena *arena, const struct samples *samples)
{
	struct samples sorted = { 0 };

	VEC_EACH (value, samples)
		VEC_PUSH(arena, &sorted, *value);
	gsl_sort(sorted.items, 1, sorted.count);
	return sorted;
}

double stats_quantile(const struct samples *sorted, double share)
{
	if (!sorted->count)
		return NAN;
	return gsl_stats_quantile_from_sorted_data(sorted->items, 1, sorted->count, share);
}

double stats_median(const struct samples *samples)
{
	return stats_summarise(samples).median;
}

double stats_mean(const struct samples *samples)
{
	return samples->count ? gsl_stats_mean(samples->items, 1, samples->count) : NAN;
}

static double variance(const struct samples *samples)
{
	return samples->count > 1 ? gsl_stats_variance(samples->items, 1, samples->count) : NAN;
}

struct summary stats_summarise(const struct samples *samples)
{
	struct arena *arena = arena_new();
	struct samples sorted = stats_sorted(arena, samples);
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
	arena_free(arena);
	return summary;
}

/* The chance of at most that many heads. GSL's exact sum stops converging near a million tosses. */
static double chance_of_heads(size_t heads, size_t tosses)
{
	if (tosses <= 100000)
		return gsl_cdf_binomial_P(heads, 0.5, tosses);
	return gsl_cdf_ugaussian_P((heads + 0.5 - tosses / 2.0) / (sqrt(tosses) / 2));
}

struct estimate stats_median_interval(const struct samples *samples, double confidence)
{
	struct arena *arena = arena_new();
	struct samples sorted = stats_sorted(arena, samples);
	struct estimate median = { stats_quantile(&sorted, 0.5), NAN, NAN };
	size_t n = sorted.count, rank = 0;
	double tail = (1 - confidence) / 2;

	/* Bisects for the innermost rank, from each end, that still gives the confidence. */
	for (size_t beyond = n / 2; rank < beyond;) {
		size_t middle = (rank + beyond) / 2;

		if (chance_of_heads(middle, n) <= tail)
			rank = middle + 1;
		else
			beyond = middle;
	}
	if (rank) {
		/* Ranks give only some levels; Hettmansperger and Sheather (1986) interpolate. */
		double outer = chance_of_heads(rank - 1, n);
		double part = (tail - outer) / (chance_of_heads(rank, n) - outer);
		double inward =
			2 * rank < n ? (n - rank) * part / (rank + (n - 2 * rank) * part) : 0;

		median.low = stats_quantile(&sorted, (rank - 1 + inward) / (n - 1));
		median.high = stats_quantile(&sorted, 1 - (rank - 1 + inward) / (n - 1));
	}
	arena_free(arena);
	return median;
}

struct estimate stats_paired_ratio(const struct samples *samples, const struct samples *base,
                                   double confidence)
{
	struct arena *arena = arena_new();
	struct samples ratios = { 0 };

	for (size_t i = 0; i < samples->count && i < base->count; i++)
		VEC_PUSH(arena, &ratios, samples->items[i] / base->items[i]);
	struct estimate ratio = stats_median_interval(&ratios, confidence);
	arena_free(arena);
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

		reach = sqrt(reach) * gsl_cdf_tdist_Qinv((1 - confidence) / 2, freedom);
	}
	return (struct estimate){ value, value - reach, value + reach };
}

static struct samples logarithms(struct arena *arena, const struct samples *samples)
{
	struct samples logs = { 0 };

	VEC_EACH (value, samples)
		VEC_PUSH(arena, &logs, log(*value));
	return logs;
}

struct estimate stats_unpaired_ratio(const struct samples *samples, const struct samples *base,
                                     double confidence)
{
	struct arena *arena = arena_new();
	struct samples one = logarithms(arena, samples), other = logarithms(arena, base);
	struct estimate gap = stats_difference(&one, &other, confidence);

	arena_free(arena);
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
