#include "result/baseline.h"

#include "base/map.h"

#include <math.h>
#include <string.h>

struct series {
	const char *key, *label;
	struct samples times;
	double floor; /* the median of the floor timed with it, or NaN */
};

VEC_NAMED(series_list, struct series);

static struct series_list list_series(struct region *region, const struct result *result)
{
	struct series_list list = {};

	VALUE_EACH (section, result->root, "sections") {
		size_t first = list.count;
		double floor = NAN;

		VALUE_EACH (series, section, "series") {
			const char *label = value_text(series, "label");
			const char *key = region_printf(region, "%s\n%s",
			                                value_text(section, "title"), label);
			struct samples times = value_samples(region, series, metric_names[WALL]);

			if (value_is(series, "build", FLOOR))
				floor = stats_median(&times);
			else if (times.count)
				VEC_PUSH(region, &list, (struct series){ key, label, times, NAN });
		}
		for (size_t i = first; i < list.count; i++)
			list.items[i].floor = floor;
	}
	return list;
}

int baseline_compare(struct result *result, struct diag *diag, const struct result *saved,
                     const char *path, double confidence, double threshold)
{
	struct region *region = result->region;
	struct series_list before = list_series(region, saved), now = list_series(region, result);
	struct table table = table_new(result, "baseline",
	                               region_printf(region, "Against %s, with a threshold of %g%%",
	                                             path, threshold * 100));
	struct map by_key = {};
	int regressed = 0, matched = 0;
	bool scaled = false;

	VEC_EACH (series, &before)
		map_put(region, &by_key, series->key, series);
	VEC_EACH (series, &now) {
		const struct series *old = map_get(&by_key, series->key);

		table_row(&table);
		table_text(&table, "command", series->label);
		table_number(&table, "saved us", 1, old ? stats_median(&old->times) : NAN);
		table_number(&table, "now us", 1, stats_median(&series->times));
		if (!old)
			continue;
		struct estimate ratio =
			stats_unpaired_ratio(&series->times, &old->times, confidence);
		double drift = series->floor / old->floor;
		if (isfinite(drift)) {
			ratio = (struct estimate){ ratio.value / drift, ratio.low / drift,
				                   ratio.high / drift };
			scaled = true;
		}
		table_ratio(&table, ratio, 0);
		matched++;
		if (ratio.low > 1 + threshold) {
			table_text(&table, "verdict", "REGRESSION");
			regressed++;
		}
	}
	if (scaled)
		result_note(
			result,
			"The ratios are divided by the floor's, to cancel the machine's drift.");
	if (matched)
		return regressed;
	diag_error(diag, IN_FILE(path), "the baseline times none of these commands");
	diag_note(diag,
	          "commands are matched by their text; compare --name gives them fixed names");
	return -1;
}
