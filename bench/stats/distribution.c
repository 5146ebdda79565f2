/* Both distributions are cases of the regularised incomplete beta function, I(x; a, b). */
#include "stats/distribution.h"

#include <float.h>
#include <math.h>

/*
 * Sums the power series of DLMF 8.17.8, whose terms are all positive. They shrink from the first
 * when x is below the distribution's mean, and I(x; a, b) = 1 - I(1 - x; b, a) covers the rest.
 */
static double incomplete_beta(double x, double a, double b)
{
	bool mirrored = x > (a + 1) / (a + b + 2);
	double y = mirrored ? 1 - x : x, p = mirrored ? b : a, q = mirrored ? a : b;
	double term = 1, sum = 1;

	while (term > sum * DBL_EPSILON) {
		term *= y * (p + q) / (p + 1);
		sum += term;
		p++;
	}
	double scale = lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x);
	double area = exp(scale) * sum / (mirrored ? b : a);
	return mirrored ? 1 - area : area;
}

double distribution_heads(size_t heads, size_t tosses)
{
	return heads < tosses ? incomplete_beta(0.5, tosses - heads, heads + 1) : 1;
}

static double t_tail(double t, double freedom)
{
	return incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;
}

double distribution_t_critical(double tail, double freedom)
{
	double low = 0, high = 1;

	while (t_tail(high, freedom) > tail)
		high *= 2;
	for (int bit = 0; bit < DBL_MANT_DIG; bit++) {
		double middle = (low + high) / 2;

		*(t_tail(middle, freedom) > tail ? &low : &high) = middle;
	}
	return high;
}
