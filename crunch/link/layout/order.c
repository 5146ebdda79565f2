/*
 * Ordering the text. When a process first touches a page of the file, the kernel maps the whole
 * aligned 64 KiB window around it, and that fault and the later unmapping are most of what a short
 * exec pays for its code. So the aim is that each program's hot code lie in few windows. A call
 * graph sort, as linkers have, serves one program; here printf has a hundred, and can lie beside
 * only some of them.
 *
 * We fill one window at a time, with the groups of groups.h:
 *
 *   1. The seed is the most urgent group that is left: small, hot, and used by many.
 *   2. Its users now have some chance of touching this window anyway, so their other groups could
 *      be had here at no cost. Each such group gains that chance times the user's need of it.
 *   3. The group with the most gain for its size goes in next, which draws in its users too.
 *
 * So the first windows get start-up code and common libraries, and the later ones families of
 * programs, such as the tools of one package. Cold units fill what is left of each window, so the
 * order costs no bytes.
 */
#include "link/layout/groups.h"
#include "link/layout/text.h"

#include <math.h>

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

struct window_user {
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
	struct window_user *users;          /* by program */
	VEC(struct candidate *) by_urgency; /* the most urgent first */
	VEC(struct candidate *) attracted;  /* those with a gain in this window */
	size_t next_seed, next_cold;
};

static void attract(struct packer *packer, struct window_user *user, float chance)
{
	size_t kept = 0;

	if (user->window != packer->window)
		user->chance = user->counted = 0;
	user->window = packer->window;
	user->chance += (1 - user->chance) * chance;
	if (user->chance - user->counted < STEP)
		return;
	VEC_EACH (demand, &user->demands) {
		struct candidate *candidate = demand->candidate;

		if (candidate->placed)
			continue;
		if (candidate->window != packer->window) {
			candidate->window = packer->window;
			candidate->gain = 0;
			VEC_PUSH(packer->plan->region, &packer->attracted, candidate);
		}
		candidate->gain += demand->chance * (user->chance - user->counted);
		user->demands.items[kept++] = *demand;
	}
	user->demands.count = kept;
	user->counted = user->chance;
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
			VEC_PUSH(packer->plan->region, &units, *unit);
		for (size_t i = 0; i < group->users->count; i++)
			attract(packer, &packer->users[group->users->items[i]], group->chance[i]);
	}
	text_append_all(packer->plan, units.items, units.count);
	packer->attracted.count = 0;
	if (packer->zone->size < end)
		put_cold(packer, end - packer->zone->size);
}

/*
 * What many programs share is the hardest to bring near them all, so it gets a window early. But
 * what they will surely touch goes before what they only might: the start of the file is what a
 * huge page holds, and what the first read from a disk brings in.
 */
static double urgency(const struct group *group)
{
	double users = group->users->count, chance = group->weight / users;

	return group->weight * sqrt(users) * chance * chance / group->size;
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
	struct region *region = packer->plan->region;

	packer->groups = groups_make(packer->plan, WINDOW - 8 * SLACK);
	packer->users =
		REGION_ARRAY(region, struct window_user, packer->plan->graph->programs.count);
	VEC_EACH (group, &packer->groups.warm) {
		struct candidate *candidate = REGION_NEW(region, struct candidate);

		candidate->group = group;
		VEC_PUSH(region, &packer->by_urgency, candidate);
		for (size_t i = 0; i < group->users->count; i++)
			VEC_PUSH(region, &packer->users[group->users->items[i]].demands,
			         (struct demand){ candidate, group->chance[i] });
	}
	VEC_SORT(&packer->by_urgency, by_urgency);
	while (packer->next_seed < packer->by_urgency.count)
		fill_window(packer);
	while (put_cold(packer, WINDOW))
		;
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
