#include "link/layout/plan.h"

const float *plan_unit_heat(const struct plan *plan)
{
	float *heat = REGION_ARRAY(plan->region, float, plan->layout->units.count);

	for (uint32_t i = 0; i < plan->graph->programs.count; i++)
		VEC_EACH (touch, &plan->programs[i].touches)
			heat[touch->unit] += touch->heat;
	return heat;
}

bool plan_awaits_text(const struct plan *plan, uint32_t unit)
{
	enum piece_kind kind = plan->layout->units.items[unit].piece->kind;

	return (kind == PIECE_CODE || kind == PIECE_CONSTANT) &&
	       plan->layout->spots.items[unit].zone == ZONE_NONE;
}
