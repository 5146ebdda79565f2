#include "link/layout/groups.h"

#include <math.h>

constexpr float COLD = 0.002F;
constexpr float INDEPENDENCE = 0.3F; /* of the units of a group: 0 if they always run together */

/* What one program has to itself is not cut so small, since it takes a window of its own anyway. */
enum { MAX_SHARED_GROUP = 8192 };

struct item {
	uint32_t unit, cohort, first_user;
	float heat; /* the mean over its users */
};

static int by_group(const void *a, const void *b)
{
	const struct item *x = a, *y = b;

	if (x->cohort != y->cohort)
		return ORDER(x->cohort, y->cohort);
	return x->heat != y->heat ? ORDER(y->heat, x->heat) : ORDER(x->unit, y->unit);
}

static int by_first_user(const void *a, const void *b)
{
	const struct item *x = a, *y = b;

	return x->first_user != y->first_user ? ORDER(x->first_user, y->first_user)
	                                      : ORDER(x->unit, y->unit);
}

static void find_chances(struct plan *plan, struct groups *groups, const uint32_t *group_of)
{
	uint32_t *next_user = REGION_ARRAY(plan->region, uint32_t, groups->warm.count);

	VEC_EACH (group, &groups->warm)
		group->chance = REGION_ARRAY(plan->region, float, group->users->count);
	for (uint32_t program = 0; groups->warm.count && program < plan->graph->programs.count;
	     program++) {
		VEC_EACH (touch, &plan->programs[program].touches) {
			if (!group_of[touch->unit])
				continue;
			struct group *group = &groups->warm.items[group_of[touch->unit] - 1];
			uint32_t *user = &next_user[group_of[touch->unit] - 1];
			*user += group->users->items[*user] != program;
			float *chance = &group->chance[*user], other = fminf(*chance, touch->heat);
			*chance = fmaxf(*chance, touch->heat);
			*chance += (1 - *chance) * other * INDEPENDENCE;
		}
	}
	VEC_EACH (group, &groups->warm)
		for (size_t i = 0; i < group->users->count; i++)
			group->weight += group->chance[i];
}

struct groups groups_make(struct plan *plan, uint64_t limit)
{
	const struct layout *layout = plan->layout;
	const float *heat = plan_unit_heat(plan);
	uint32_t *group_of = REGION_ARRAY(plan->region, uint32_t, layout->units.count);
	VEC(struct item) warm = {}, cold = {};
	struct groups groups = {};
	struct map cohorts = {};

	for (uint32_t i = 0; i < layout->units.count; i++) {
		const struct unit *unit = &layout->units.items[i];
		struct item item = { .unit = i,
			             .first_user = unit->users.items[0],
			             .heat = heat[i] / unit->users.count };

		if (!plan_awaits_text(plan, i))
			continue;
		if (item.heat < COLD) {
			VEC_PUSH(plan->region, &cold, item);
			continue;
		}
		item.cohort = map_number(plan->region, &cohorts, unit->users.items,
		                         unit->users.count * sizeof(uint32_t));
		VEC_PUSH(plan->region, &warm, item);
	}
	VEC_SORT(&cold, by_first_user);
	VEC_EACH (item, &cold)
		VEC_PUSH(plan->region, &groups.cold, item->unit);
	VEC_SORT(&warm, by_group);
	struct group *group = nullptr;
	VEC_EACH (item, &warm) {
		const struct unit *unit = &layout->units.items[item->unit];
		uint64_t size = unit->piece->size + unit->align / 2 + 1;

		if (!group || item->cohort != item[-1].cohort ||
		    group->size + size > (unit->users.count == 1 ? limit : MAX_SHARED_GROUP))
			group = VEC_AT(plan->region, &groups.warm, groups.warm.count);
		group->users = &unit->users;
		group->size += size;
		VEC_PUSH(plan->region, &group->units, item->unit);
		group_of[item->unit] = groups.warm.count;
	}
	find_chances(plan, &groups, group_of);
	return groups;
}
