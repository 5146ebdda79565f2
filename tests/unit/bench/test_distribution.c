#include "stats/distribution.h"
#include "support/fixture.h"

#include <math.h>

/* From the NIST/SEMATECH e-Handbook of Statistical Methods, table 1.3.6.7.2. */
static void critical_values_of_t(void **)
{
	static const double tails[] = { 0.1, 0.05, 0.025, 0.01, 0.005, 0.001 };
	static const struct {
		double freedom, values[COUNT_OF(tails)];
	} rows[] = {
		{ 1, { 3.078, 6.314, 12.706, 31.821, 63.657, 318.309 } },
		{ 2, { 1.886, 2.920, 4.303, 6.965, 9.925, 22.327 } },
		{ 5, { 1.476, 2.015, 2.571, 3.365, 4.032, 5.893 } },
		{ 10, { 1.372, 1.812, 2.228, 2.764, 3.169, 4.144 } },
		{ 30, { 1.310, 1.697, 2.042, 2.457, 2.750, 3.385 } },
		{ 100, { 1.290, 1.660, 1.984, 2.364, 2.626, 3.174 } },
		{ 1e5, { 1.282, 1.645, 1.960, 2.326, 2.576, 3.090 } },
	};

	for (size_t row = 0; row < COUNT_OF(rows); row++)
		for (size_t i = 0; i < COUNT_OF(tails); i++)
			assert_true(fabs(distribution_t_critical(tails[i], rows[row].freedom) -
			                 rows[row].values[i]) < 0.0005);
}

/* Sums along a row of Pascal's triangle are exact. */
static void chances_of_heads(void **)
{
	for (size_t tosses = 1; tosses <= 50; tosses++) {
		double ways = 1, sum = 0;

		for (size_t heads = 0; heads <= tosses; heads++) {
			sum += ways;
			assert_true(
				fabs(distribution_heads(heads, tosses) / ldexp(sum, -(int)tosses) -
			             1) < 1e-12);
			ways = ways * (tosses - heads) / (heads + 1);
		}
	}
	/* Two standard deviations below the mean, where the normal table gives 0.02275. */
	assert_true(fabs(distribution_heads(49'990'000, 100'000'000) - 0.02275) < 1e-5);
}

int main()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(critical_values_of_t),
		cmocka_unit_test(chances_of_heads),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
