/* The expected values are from SciPy 1.10's t and binomial distributions. */
#include "stats/stats.h"
#include "support/fixture.h"

#include <math.h>
#include <string.h>

static double first[] = { 27.5, 21.0, 19.0, 23.6, 17.0, 17.9, 16.9, 20.1,
	                  21.9, 22.6, 23.1, 19.6, 19.0, 21.7, 21.4 };
static double second[] = { 27.1, 22.0, 20.8, 23.4, 23.4, 23.5, 25.8, 22.0, 34.8 };
#define SAMPLES(array) (&(struct samples){ array, COUNT_OF(array), 0 })
#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-6)

static void summarises(void **)
{
	struct summary summary = stats_summarise(SAMPLES(first));
	double even[] = { 10, 1, 3, 2 }, huge[] = { 1e9 + 1, 1e9 + 2, 1e9 + 3 };
	double spiked[] = { 10, 11, 12, 13, 14, 15, 16, 500 };

	assert_near(summary.mean, 20.82);
	assert_near(summary.deviation, 2.8048936827);
	assert_near(summary.min, 16.9);
	assert_near(summary.max, 27.5);
	assert_near(stats_median(SAMPLES(even)), 2.5);
	assert_near(stats_summarise(SAMPLES(huge)).deviation, 1);
	assert_int_equal(stats_summarise(SAMPLES(spiked)).outliers, 1);
	assert_true(isnan(stats_median(&(struct samples){})));
}

static void welch_intervals(void **)
{
	struct estimate gap = stats_difference(SAMPLES(second), SAMPLES(first), 0.95);
	struct estimate ratio = stats_unpaired_ratio(SAMPLES(second), SAMPLES(first), 0.95);

	assert_near(gap.low, 0.4865145677);
	assert_near(gap.high, 7.3845965434);
	assert_near(stats_difference(SAMPLES(second), SAMPLES(first), 0.995).low, -1.4789205689);
	assert_near(ratio.value, 1.1852793618);
	assert_near(ratio.low, 1.03876122);
	assert_near(ratio.high, 1.35246401);
}

static void median_intervals(void **state)
{
	static const struct {
		size_t count;
		double confidence, low;
	} cases[] = { { 6, 0.95, 1.3571428571 },
		      { 10, 0.95, 2.6576576577 },
		      { 100, 0.95, 40.7632006163 },
		      { 100, 0.99, 37.7379834667 },
		      { 200000, 0.95, 99562.24 } };
	struct fixture *fixture = *state;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct samples ranks = {};

		for (size_t rank = cases[i].count; rank > 0; rank--)
			VEC_PUSH(fixture->region, &ranks, rank);
		struct estimate median = stats_median_interval(&ranks, cases[i].confidence);
		assert_true(fabs(median.low / cases[i].low - 1) < 1e-7);
		assert_near(median.low + median.high, cases[i].count + 1);
	}
	struct estimate few = stats_median_interval(&(struct samples){ first, 5, 0 }, 0.95);
	assert_non_null(strstr(stats_verdict(few, 0), "too few"));
}

/* The share of verdicts that show a difference, on times with a long tail and a drifting machine.
 */
static double share_different(double true_ratio, double confidence)
{
	enum { TRIALS = 2000, ROUNDS = 40 };
	unsigned short seed[3] = { 1, 2, 3 };
	double times[2][ROUNDS];
	int different = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		for (int round = 0; round < ROUNDS; round++)
			for (int side = 0; side < 2; side++)
				times[side][round] = (side ? true_ratio : 1) * (100 + 5 * round) *
				                     (1 + 0.02 / (1.001 - erand48(seed)));
		struct estimate ratio =
			stats_paired_ratio(SAMPLES(times[1]), SAMPLES(times[0]), confidence);
		different += strcmp(stats_verdict(ratio, 0), "no difference shown") != 0;
	}
	return (double)different / TRIALS;
}

static void false_positives_match_the_level(void **)
{
	assert_true(fabs(share_different(1, 0.95) - 0.05) < 0.015);
	assert_true(fabs(share_different(1, 0.80) - 0.20) < 0.03);
	assert_true(share_different(1.05, 0.95) > 0.9);
}

static void verdicts_respect_the_least_effect(void **)
{
	assert_string_equal(stats_verdict((struct estimate){ 1.02, 1.01, 1.03 }, 0), "slower");
	assert_string_equal(stats_verdict((struct estimate){ 0.9, 0.8, 0.95 }, 0.02), "faster");
	assert_string_equal(stats_verdict((struct estimate){ 1.02, 1.01, 1.03 }, 0.02),
	                    "no difference shown");
}

int main()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(summarises),
		cmocka_unit_test(welch_intervals),
		FIXTURE_TEST(median_intervals),
		cmocka_unit_test(false_positives_match_the_level),
		cmocka_unit_test(verdicts_respect_the_least_effect),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
