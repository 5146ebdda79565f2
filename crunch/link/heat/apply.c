/* Replaces guesses by measurements, and lends what was measured to the programs that never ran. */
#include "link/heat/heat.h"

#include <string.h>

/* How much the guess still counts, since another run may go where no recorded one did. */
constexpr float UNSEEN_WEIGHT = 0.2F;
constexpr float SEEN_FLOOR = 0.3F;

struct evidence {
	float share; /* of its program's runs, in the program being looked at */
	float sum;   /* of that over the profiled programs that can reach it */
	unsigned programs;
};

struct keys {
	struct region *region;
	struct map numbers;
	VEC(struct evidence) evidence; /* by number */
	uint32_t *of_piece;            /* 1 + the number, or 0 */
};

static size_t number_key(struct keys *keys, const char *key)
{
	return map_number(keys->region, &keys->numbers, key, strlen(key));
}

static struct evidence *evidence_for(struct keys *keys, const struct piece *piece)
{
	if (!keys->of_piece[piece->id])
		keys->of_piece[piece->id] = 1 + number_key(keys, profile_key(keys->region, piece));
	return VEC_AT(keys->region, &keys->evidence, keys->of_piece[piece->id] - 1);
}

static void set_shares(struct keys *keys, const struct profile_program *recorded, bool on)
{
	VEC_EACH (entry, &recorded->entries)
		VEC_AT(keys->region, &keys->evidence, number_key(keys, entry->key))->share =
			on ? (float)entry->runs / recorded->runs : 0;
}

void heat_apply(struct region *region, const struct graph *graph, const struct profile *profile,
                float *heat)
{
	struct keys keys = { .region = region,
		             .of_piece = REGION_ARRAY(region, uint32_t, graph->piece_count) };
	bool *seen = REGION_ARRAY(region, bool, graph->nodes.count);
	struct map by_name = {};

	VEC_EACH (recorded, &profile->programs)
		map_put(region, &by_name, recorded->name, recorded);
	VEC_EACH (program, &graph->programs) {
		const struct profile_program *recorded =
			map_get(&by_name, program->resolution->link->program);

		if (!recorded)
			continue;
		set_shares(&keys, recorded, true);
		for (uint32_t node = program->first; node < program->end; node++) {
			struct evidence *evidence =
				evidence_for(&keys, graph->nodes.items[node].piece);

			evidence->sum += evidence->share;
			evidence->programs++;
			seen[node] = evidence->share > 0;
			if (seen[node])
				heat[node] = SEEN_FLOOR + (1 - SEEN_FLOOR) * evidence->share;
		}
		set_shares(&keys, recorded, false);
	}
	for (size_t node = 0; node < graph->nodes.count; node++) {
		const struct evidence *evidence =
			evidence_for(&keys, graph->nodes.items[node].piece);

		if (!seen[node] && evidence->programs)
			heat[node] = UNSEEN_WEIGHT *
			             (heat[node] + 3 * evidence->sum / evidence->programs);
	}
}
