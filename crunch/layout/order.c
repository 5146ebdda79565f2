/*
 * A process pays for each 64 KiB window of the file that it touches. The first window gets what is
 * most likely to be run, summed over all programs. The rest that is warm forms clusters: one for
 * each program, with what few others use, and one for what many use. Clusters are kept from
 * straddling windows, and cold units fill the gaps, so this costs no size.
 */
#include "layout/plan.h"

enum {
	ORIGIN = 512, /* about where the text starts in its first window, after the ELF headers */
	SLACK = 768,  /* the linker's GOT may push everything this much further */
	FEW_USERS = 6,
	UNIT_OVERHEAD = 8, /* for padding */
};

#define COLD 0.004F

struct item {
	uint32_t unit, owner; /* the program that it is hottest in */
	uint64_t size, align;
	float heat, peak;
	bool code, placed;
};

struct items {
	struct item **items;
	size_t count, capacity;
};

struct packer {
	struct plan *plan;
	uint64_t origin, at; /* at is an offset in the text */
	struct items cold;
	size_t next_cold;
};

static uint64_t cost_of(const struct item *item)
{
	return item->size + item->align / 2;
}

static int by_density(const void *a, const void *b)
{
	const struct item *x = *(struct item *const *)a, *y = *(struct item *const *)b;
	float left = x->heat * (y->size + UNIT_OVERHEAD),
	      right = y->heat * (x->size + UNIT_OVERHEAD);

	return left != right ? ORDER(right, left) : ORDER(x->unit, y->unit);
}

/* Within a window only the caches care: code stays with code, and padding is least. */
static int by_shape(const void *a, const void *b)
{
	const struct item *x = *(struct item *const *)a, *y = *(struct item *const *)b;

	if (x->code != y->code)
		return ORDER(y->code, x->code);
	return x->align != y->align ? ORDER(y->align, x->align) : ORDER(x->unit, y->unit);
}

static int by_owner(const void *a, const void *b)
{
	const struct item *x = *(struct item *const *)a, *y = *(struct item *const *)b;

	return x->owner != y->owner ? ORDER(x->owner, y->owner) : by_shape(a, b);
}

static void put(struct packer *packer, struct item *item)
{
	struct layout *layout = packer->plan->layout;

	packer->at = align_up(packer->at, item->align);
	layout->spots.items[item->unit] = (struct spot){ ZONE_TEXT, packer->at };
	VEC_PUSH(packer->plan->arena, &layout->text, item->unit);
	packer->at += item->size;
	item->placed = true;
}

static void put_all(struct packer *packer, struct items *items)
{
	VEC_SORT(items, by_shape);
	VEC_EACH (item, items)
		put(packer, *item);
}

static uint64_t room_in_window(const struct packer *packer)
{
	return WINDOW - (packer->origin + packer->at) % WINDOW;
}

/* Moves to the next window, if there are cold units to fill this one with. */
static void skip_to_next_window(struct packer *packer)
{
	uint64_t end = packer->at + room_in_window(packer);

	while (packer->at < end && packer->next_cold < packer->cold.count)
		put(packer, packer->cold.items[packer->next_cold++]);
}

/* Places the first of the items that fit in this window, and returns how many that was. */
static size_t fill_window(struct packer *packer, struct item **items, size_t count)
{
	uint64_t room = room_in_window(packer), size = 0;
	struct items chosen = { items, 0, 0 };

	while (chosen.count < count && size + cost_of(items[chosen.count]) + SLACK <= room)
		size += cost_of(items[chosen.count++]);
	chosen.count += chosen.count == 0;
	put_all(packer, &chosen);
	return chosen.count;
}

static uint64_t size_of(const struct items *items)
{
	uint64_t size = 0;

	VEC_EACH (item, items)
		size += cost_of(*item);
	return size;
}

/* A cluster too large for one window starts with its hottest part. */
static void put_cluster(struct packer *packer, struct items *cluster)
{
	VEC_SORT(cluster, by_density);
	for (size_t done = 0; done < cluster->count;)
		done += fill_window(packer, cluster->items + done, cluster->count - done);
}

static int by_size(const void *a, const void *b)
{
	const struct items *x = a, *y = b;

	return x->capacity != y->capacity ? ORDER(x->capacity, y->capacity)
	                                  : ORDER(x->items[0]->unit, y->items[0]->unit);
}

/* The smallest first, so that as many as can be join the first window. */
static void put_clusters(struct packer *packer, struct items *clusters, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		clusters[i].capacity = size_of(&clusters[i]);
		if (clusters[i].count)
			clusters[kept++] = clusters[i];
	}
	qsort(clusters, kept, sizeof(*clusters), by_size);
	for (size_t i = 0; i < kept; i++) {
		uint64_t room = room_in_window(packer);

		if (clusters[i].capacity + SLACK > room && room < WINDOW * 7 / 8)
			skip_to_next_window(packer);
		put_cluster(packer, &clusters[i]);
	}
}

static struct item *survey(struct plan *plan)
{
	struct layout *layout = plan->layout;
	struct item *items = ARENA_ARRAY(plan->arena, struct item, layout->units.count);

	for (uint32_t i = 0; i < layout->units.count; i++) {
		const struct unit *unit = &layout->units.items[i];
		enum piece_kind kind = unit->piece->kind;

		items[i] = (struct item){ .unit = i,
			                  .owner = unit->users.items[0],
			                  .size = unit->piece->size,
			                  .align = unit->align,
			                  .code = kind == PIECE_CODE,
			                  .placed = kind != PIECE_CODE && kind != PIECE_CONSTANT };
		if (!items[i].placed && unit->align > layout->zones[ZONE_TEXT].align)
			layout->zones[ZONE_TEXT].align = unit->align;
	}
	for (uint32_t program = 0; program < plan->graph->programs.count; program++) {
		VEC_EACH (touch, &plan->programs[program].touches) {
			struct item *item = &items[touch->unit];

			item->heat += touch->heat;
			if (touch->heat > item->peak) {
				item->peak = touch->heat;
				item->owner = program;
			}
		}
	}
	return items;
}

static void put_vtables(struct packer *packer, struct item *items)
{
	struct layout *layout = packer->plan->layout;

	layout->vtables = packer->at;
	for (size_t i = 0; i < layout->units.count; i++)
		if (!items[i].placed && layout->units.items[i].piece->order == ORDER_VTABLES)
			put(packer, &items[i]);
	layout->vtables_end = packer->at;
}

static void put_by_heat(struct packer *packer, struct item *items)
{
	struct plan *plan = packer->plan;
	const struct unit *units = plan->layout->units.items;
	size_t programs = plan->graph->programs.count;
	struct items *clusters = ARENA_ARRAY(plan->arena, struct items, programs);
	struct items shared = { 0 }, common = { 0 };

	for (struct item *item = items; item < items + plan->layout->units.count; item++)
		if (!item->placed)
			VEC_PUSH(plan->arena,
			         item->peak < COLD                   ? &packer->cold
			         : units[item->unit].users.count > 1 ? &shared
			                                             : &clusters[item->owner],
			         item);
	VEC_SORT(&packer->cold, by_owner);
	VEC_SORT(&shared, by_density);
	for (size_t i = shared.count ? fill_window(packer, shared.items, shared.count) : 0;
	     i < shared.count; i++) {
		struct item *item = shared.items[i];

		VEC_PUSH(plan->arena,
		         units[item->unit].users.count <= FEW_USERS ? &clusters[item->owner]
		                                                    : &common,
		         item);
	}
	put_cluster(packer, &common);
	put_clusters(packer, clusters, programs);
	while (packer->next_cold < packer->cold.count)
		put(packer, packer->cold.items[packer->next_cold++]);
}

void plan_text(struct plan *plan)
{
	struct item *items = survey(plan);
	struct extent *zone = &plan->layout->zones[ZONE_TEXT];
	struct packer packer = { .plan = plan, .origin = align_up(ORIGIN, zone->align) };

	put_vtables(&packer, items);
	if (!plan->options->link_order)
		put_by_heat(&packer, items);
	for (size_t i = 0; i < plan->layout->units.count; i++)
		if (!items[i].placed)
			put(&packer, &items[i]);
	zone->size = packer.at;
}
