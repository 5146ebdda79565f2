#include "link/layout/plan.h"

#include <assert.h>
#include <inttypes.h>

/* The entry's tables hold 32-bit addresses and offsets, and ordinary code reaches only 2 GiB. */
constexpr uint64_t MAX_FILE_ZONE = 2000ULL << 20;

static void gather_touches(struct plan *plan)
{
	const struct sharing *sharing = plan->layout->sharing;
	struct seen {
		uint32_t user, touch;
	} *seen = REGION_ARRAY(plan->region, struct seen, sharing->units.count);

	for (uint32_t i = 0; i < plan->graph->programs.count; i++) {
		struct program_plan *program = &plan->programs[i];

		VEC_RESERVE(plan->region, &program->touches, sharing->uses[i].count + 32);
		VEC_EACH (use, &sharing->uses[i]) {
			float heat = plan->options->heat[use->node];

			if (seen[use->unit].user != i + 1) {
				seen[use->unit] = (struct seen){ i + 1, program->touches.count };
				VEC_PUSH(plan->region, &program->touches,
				         (struct touch){ use->unit, heat });
			}
			struct touch *touch = &program->touches.items[seen[use->unit].touch];
			touch->heat = heat > touch->heat ? heat : touch->heat;
		}
	}
}

static bool check_limits(struct diag *diag, const struct plan *plan)
{
	const struct extent *zones = plan->layout->zones;

	if (zones[ZONE_TEXT].size + zones[ZONE_DATA].size + zones[ZONE_TLS].size +
	            plan->relro_size <=
	    MAX_FILE_ZONE)
		return true;
	diag_error(diag, IN_FILE(plan->options->config->path),
	           "too large: code, initialised and thread-local data exceed %" PRIu64 " MiB",
	           MAX_FILE_ZONE >> 20);
	diag_note(diag, "split the programs between two binaries");
	return false;
}

struct layout *layout_run(struct region *region, struct diag *diag, const struct sharing *sharing,
                          const struct layout_options *options)
{
	const struct graph *graph = sharing->graph;
	struct layout *layout = REGION_NEW(region, struct layout);
	struct plan plan = { .region = region,
		             .graph = graph,
		             .options = options,
		             .layout = layout,
		             .piece_count = sharing->piece_count,
		             .programs = REGION_ARRAY(region, struct program_plan,
		                                      graph->programs.count) };

	layout->sharing = sharing;
	VEC_RESERVE(region, &layout->units,
	            sharing->units.count + 4 * options->config->names.count);
	VEC_EACH (unit, &sharing->units) {
		VEC_PUSH(region, &layout->units, *unit);
		VEC_PUSH(region, &layout->spots, (struct spot){});
	}
	for (int zone = 0; zone < ZONE_COUNT; zone++)
		layout->zones[zone].align = 1;
	gather_touches(&plan);
	plan_data(&plan);
	plan_startup(&plan);
	plan_text(&plan);
	for (uint32_t i = 0; i < layout->units.count; i++)
		assert((layout->spots.items[i].zone == ZONE_NONE) ==
		       piece_is_unwind(layout->units.items[i].piece));
	return check_limits(diag, &plan) ? layout : nullptr;
}

static void dump_unit(FILE *stream, const struct layout *layout, uint32_t index)
{
	static const char *const zones[] = { "none", "text", "data", "overlay", "tls" };
	static_assert(COUNT_OF(zones) == ZONE_COUNT);
	const struct unit *unit = &layout->units.items[index];
	const struct spot *spot = &layout->spots.items[index];

	fprintf(stream, "%s\t%" PRIu64 "\t%" PRIu64 "\t%zu\t%s\n", zones[spot->zone], spot->offset,
	        unit->piece->size, unit->users.count, piece_label(unit->piece));
}

void layout_dump(FILE *stream, const struct layout *layout)
{
	fputs("zone\toffset\tsize\tusers\tname\n", stream);
	VEC_EACH (index, &layout->text)
		dump_unit(stream, layout, *index);
	for (uint32_t i = 0; i < layout->units.count; i++)
		if (zone_is_writable(layout->spots.items[i].zone))
			dump_unit(stream, layout, i);
}
