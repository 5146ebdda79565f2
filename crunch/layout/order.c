/*
 * A process pays for each 64 KiB window of the file that it touches, so we fill one window at a
 * time. Each starts with the most urgent group that is left. Then we add the group that, for
 * its size, is most wanted by the programs that would touch this window anyway. So the first
 * windows get start-up code and common libraries, and the later ones families of programs. Cold
 * units fill what is left of a window, which makes the order free in size.
 */
#include "layout/groups.h"
#include "layout/text.h"

enum {
	ORIGIN = 512, /* about where the text starts in its first window, after the ELF headers */
	SLACK = 512,  /* the linker's GOT may push everything this much further */
};

/* A program's chance of touching the window must grow this much before the gains are redone. */
constexpr float STEP = 0.05F;

struct candidate {
	const struct group *group;
	float gain;      /* windows saved by putting it in this one */
	uint32_t window; /* that the gain is for, from 1 */
	bool placed;
};

struct demand {
	struct candidate *candidate;
	float chance;
};

struct visitor {
	VEC(struct demand) demands;
	float chance, counted; /* that it touches this window; as much of it as the gains include */
	uint32_t window;
};

struct packer {
	struct plan *plan;
	struct groups groups;
	const struct extent *zone; /* the text so far */
	uint64_t origin;
	uint32_t window;
	struct visitor *visitors;           /* by program */
	VEC(struct candidate *) by_urgency; /* the most urgent first */
	VEC(struct candidate *) attracted;  /* those with a gain in this window */
	size_t next_seed, next_cold;
};

static void attract(struct packer *packer, struct visitor *visitor, float chance)
{
	size_t kept = 0;

	if (visitor->window != packer->window)
		visitor->chance = visitor->counted = 0;
	visitor->window = packer->window;
	visitor->chance += (1 - visitor->chance) * chance;
	if (visitor->chance - visitor->counted < STEP)
		return;
	VEC_EACH (demand, &visitor->demands) {
		struct candidate *candidate = demand->candidate;

		if (candidate->placed)
			continue;
		if (candidate->window != packer->window) {
			candidate->window = packer->window;
			candidate->gain = 0;
			VEC_PUSH(packer->plan->arena, &packer->attracted, candidate);
		}
		candidate->gain += demand->chance * (visitor->chance - visitor->counted);
		visitor->demands.items[kept++] = *demand;
	}
	visitor->demands.count = kept;
	visitor->counted = visitor->chance;
}

static struct candidate *choose(struct packer *packer, uint64_t room)
{
	struct candidate *best = nullptr;
	float best_score = 0;
	size_t kept = 0;

	VEC_EACH (item, &packer->attracted) {
		struct candidate *candidate = *item;
		const struct group *group = candidate->group;

		if (candidate->placed || group->size > room)
			continue;
		packer->attracted.items[kept++] = candidate;
		/* A group that most of its users would not find here had better wait. */
		float share = candidate->gain / group->weight,
		      score = candidate->gain * share * share / group->size;
		if (score > best_score) {
			best = candidate;
			best_score = score;
		}
	}
	packer->attracted.count = kept;
	while (packer->next_seed < packer->by_urgency.count &&
	       packer->by_urgency.items[packer->next_seed]->placed)
		packer->next_seed++;
	if (best || packer->next_seed == packer->by_urgency.count)
		return best;
	best = packer->by_urgency.items[packer->next_seed];
	return best->group->size <= room ? best : nullptr;
}

static uint64_t room_in_window(const struct packer *packer)
{
	return WINDOW - (packer->origin + packer->zone->size) % WINDOW;
}

/* Takes cold units for about that many bytes. False if there were too few. */
static bool put_cold(struct packer *packer, uint64_t bytes)
{
	const struct unit_list *cold = &packer->groups.cold;
	size_t first = packer->next_cold;
	uint64_t size = 0;

	while (size < bytes && packer->next_cold < cold->count)
		size += packer->plan->layout->units.items[cold->items[packer->next_cold++]]
		                .piece->size;
	if (packer->next_cold > first)
		text_append_all(packer->plan, cold->items + first, packer->next_cold - first);
	return size >= bytes;
}

/* A group that fits nowhere, or a window that cannot be filled, makes two windows one. */
static void fill_window(struct packer *packer)
{
	struct unit_list units = {};
	uint64_t room = room_in_window(packer), end = packer->zone->size + room;

	if (room < SLACK || !choose(packer, room - SLACK))
		room += align_up(packer->by_urgency.items[packer->next_seed]->group->size + SLACK,
		                 WINDOW);
	room -= SLACK;
	packer->window++;
	packer->attracted.count = 0;
	for (struct candidate *candidate; (candidate = choose(packer, room));) {
		const struct group *group = candidate->group;

		candidate->placed = true;
		room -= group->size;
		VEC_EACH (unit, &group->units)
			VEC_PUSH(packer->plan->arena, &units, *unit);
		for (size_t i = 0; i < group->users->count; i++)
			attract(packer, &packer->visitors[group->users->items[i]],
			        group->chance[i]);
	}
	text_append_all(packer->plan, units.items, units.count);
	packer->attracted.count = 0;
	if (packer->zone->size < end)
		put_cold(packer, end - packer->zone->size);
}

/* What many programs share is the hardest to bring near them all, so it gets a window early. */
static double urgency(const struct group *group)
{
	return (double)group->weight * group->users->count / group->size;
}

static int by_urgency(const void *a, const void *b)
{
	const struct group *x = (*(struct candidate *const *)a)->group,
			   *y = (*(struct candidate *const *)b)->group;
	double left = urgency(x), right = urgency(y);

	return left != right ? ORDER(right, left) : ORDER(x->units.items[0], y->units.items[0]);
}

static void put_by_heat(struct packer *packer)
{
	struct arena *arena = packer->plan->arena;

	packer->groups = groups_make(packer->plan, WINDOW - 8 * SLACK);
	packer->visitors = ARENA_ARRAY(arena, struct visitor, packer->plan->graph->programs.count);
	VEC_EACH (group, &packer->groups.warm) {
		struct candidate *candidate = ARENA_NEW(arena, struct candidate);

		candidate->group = group;
		VEC_PUSH(arena, &packer->by_urgency, candidate);
		for (size_t i = 0; i < group->users->count; i++)
			VEC_PUSH(arena, &packer->visitors[group->users->items[i]].demands,
			         (struct demand){ candidate, group->chance[i] });
	}
	VEC_SORT(&packer->by_urgency, by_urgency);
	while (packer->next_seed < packer->by_urgency.count)
		fill_window(packer);
	while (put_cold(packer, WINDOW))
		;
}

bool plan_awaits_text(const struct plan *plan, uint32_t unit)
{
	enum piece_kind kind = plan->layout->units.items[unit].piece->kind;

	return (kind == PIECE_CODE || kind == PIECE_CONSTANT) &&
	       plan->layout->spots.items[unit].zone == ZONE_NONE;
}

void plan_text(struct plan *plan)
{
	struct layout *layout = plan->layout;
	struct extent *zone = &layout->zones[ZONE_TEXT];
	struct packer packer = { .plan = plan, .zone = zone };

	for (uint32_t i = 0; i < layout->units.count; i++) {
		const struct unit *unit = &layout->units.items[i];

		if (plan_awaits_text(plan, i) && unit->align > zone->align)
			zone->align = unit->align;
		if (unit->piece->order == ORDER_VTABLES && plan_awaits_text(plan, i))
			text_append(plan, i);
	}
	layout->vtables_end = zone->size;
	packer.origin = align_up(ORIGIN, zone->align);
	if (!plan->options->link_order)
		put_by_heat(&packer);
	for (uint32_t i = 0; i < layout->units.count; i++)
		if (plan_awaits_text(plan, i))
			text_append(plan, i);
}
