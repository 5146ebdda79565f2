/*
 * Identical code folding (ICF) across programs. Equal bytes are not enough to share a function: its
 * relocations must lead to the same places too. Whether they do depends on whether their targets
 * are shared, and functions call each other in circles, so there is nowhere to start from.
 *
 * So we begin by hoping for the best, and put all nodes with equal bytes in one class. Then each
 * round compares every node with the first of its class, and moves it out if some edge leads to
 * another class than that one's does. When a round moves nothing, each class can be stored once.
 *
 * Left at that, one difference would spread without end. If ls and cat each have their own usage(),
 * then getopt_error() which calls it would be split, then all that calls getopt_error(), and so on.
 * Two rules stop that:
 *
 *   - A call is compared by the callee's name, not by its class. Where the members of a class then
 *     disagree about the callee, share.c sends the call through a stub.
 *   - A small variable is classed by its name and size, not by its value. It becomes a cell, with
 *     one address, and an initializer for each value. Names only suggest which variables to pair:
 *     any pairing would be right, as long as no program has two variables at one address.
 *
 * Last, C promises that two objects of one program have different addresses. Equal pieces whose
 * addresses are taken are pulled apart again, and the rounds are repeated.
 */
#include "link/share/classes.h"

#include "link/share/cells.h"

#include <string.h>
#include <xxhash.h>

struct partition {
	const struct graph *graph;
	struct region *region;
	struct classes classes;
	uint32_t *identity; /* by piece, 0 until known: what it is called, and how large it is */
	bool *taken;        /* by piece: some program can compare its address */
	struct map contents, identities;
	struct key key;
};

uint32_t key_number(struct region *region, struct map *numbers, const struct key *key)
{
	XXH128_hash_t digest = XXH3_128bits(key->items, key->count * sizeof(*key->items));

	return map_number(region, numbers, &digest, sizeof(digest));
}

static void key_add(struct region *region, struct key *key, int64_t value)
{
	VEC_PUSH(region, key, value);
}

static void key_add_bytes(struct region *region, struct key *key, const void *bytes, size_t size)
{
	XXH128_hash_t digest = XXH3_128bits(bytes, size);

	key_add(region, key, digest.low64);
	key_add(region, key, digest.high64);
}

/* A static variable or function is known by its file too. */
static void key_add_name(struct region *region, struct key *key, const struct piece *piece)
{
	const char *label = piece_label(piece);
	bool global = false;

	VEC_EACH (symbol, &piece->symbols)
		global |= (*symbol)->global != 0;
	key_add_bytes(region, key, label, strlen(label));
	if (piece->object && !global)
		key_add_bytes(region, key, piece->object->source, strlen(piece->object->source));
}

static uint32_t content_of(struct partition *partition, const struct piece *piece)
{
	struct region *region = partition->region;
	struct key *key = &partition->key;

	key->count = 0;
	key_add(region, key,
	        piece->kind | piece->mergeable << 8 | (piece->order == ORDER_VTABLES) << 9);
	key_add(region, key, piece->size);
	if (piece->bytes)
		key_add_bytes(region, key, piece->bytes, piece->size);
	VEC_EACH (reloc, &piece->relocs) {
		key_add(region, key, reloc->offset);
		key_add(region, key, reloc->addend);
		key_add(region, key, reloc->type);
	}
	return 1 + key_number(region, &partition->contents, key);
}

static uint32_t identity_of(struct partition *partition, const struct piece *piece)
{
	struct region *region = partition->region;
	struct key *key = &partition->key;

	if (!partition->identity[piece->id]) {
		key->count = 0;
		key_add(region, key, piece->kind | piece->place << 8);
		key_add(region, key, piece->size);
		key_add_name(region, key, piece);
		partition->identity[piece->id] =
			1 + key_number(region, &partition->identities, key);
	}
	return partition->identity[piece->id];
}

/* A call does not, and nor does an unwind record. */
static bool reveals_address(const struct reloc *reloc)
{
	return reloc->role != RELOC_BRANCH && reloc->role != RELOC_DESCRIBES &&
	       reloc->role != RELOC_COMPANION;
}

static void survey(struct partition *partition)
{
	const struct graph *graph = partition->graph;
	struct classes *classes = &partition->classes;

	VEC_EACH (node, &graph->nodes) {
		const struct piece *piece = node->piece;

		if (!classes->content[piece->id]) {
			classes->content[piece->id] = content_of(partition, piece);
			classes->cell[piece->id] = cells_may_vary(graph, piece);
			partition->taken[piece->id] |=
				piece_is_writable(piece) ||
				(piece->kind == PIECE_CODE && piece->bytes &&
			         machine_may_point_into(graph->target->machine, piece->bytes,
			                                piece->size));
		}
		for (size_t i = 0; i < piece->relocs.count; i++) {
			if (node->edges[i].kind != TO_PIECE ||
			    !reveals_address(&piece->relocs.items[i]))
				continue;
			const struct piece *target = graph->nodes.items[node->edges[i].to].piece;
			partition->taken[target->id] |= !target->mergeable;
		}
	}
}

/* Gives the nodes of one program different classes, and those of different programs the same. */
struct separator {
	struct map numbers;
	VEC(uint32_t) last_user;
	uint32_t base;
};

static uint32_t separate(struct partition *partition, struct separator *separator,
                         const struct node *node, uint32_t family)
{
	uint32_t key[] = { family, identity_of(partition, node->piece), 0 };

	for (;; key[2]++) {
		size_t number =
			map_number(partition->region, &separator->numbers, key, sizeof(key));

		uint32_t *last_user = VEC_AT(partition->region, &separator->last_user, number);

		if (*last_user != node->program + 1) {
			*last_user = node->program + 1;
			return separator->base + number;
		}
	}
}

static bool has_own_address(const struct reached *program, const struct piece *piece)
{
	if (piece->place == PLACE_END)
		return program->large_data;
	if (piece->place != PLACE_ANYWHERE)
		return true;
	return program->private_data && piece->kind == PIECE_DATA &&
	       !(piece->object && piece->object->in_runtime);
}

static void start(struct partition *partition)
{
	const struct graph *graph = partition->graph;
	struct classes *classes = &partition->classes;
	struct separator cells = { .base = map_count(&partition->contents) + 1 };

	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];
		bool own = has_own_address(&graph->programs.items[node->program], node->piece);

		classes->of[i] =
			classes->cell[node->piece->id]
				? separate(partition, &cells, node, own ? node->program + 1 : 0)
				: classes->content[node->piece->id];
	}
	classes->count = cells.base + cells.last_user.count;
}

void classes_describe(struct region *region, const uint32_t *class_of, const struct node *node,
                      bool by_name, struct key *key)
{
	for (size_t i = 0; i < node->piece->relocs.count; i++) {
		const struct edge *edge = &node->edges[i];
		uint64_t to = edge->kind == TO_PIECE ? class_of[edge->to] : edge->to;
		bool named = by_name && edge->call;

		key_add(region, key,
		        named ? -1 : (int64_t)(to << 8 | edge->kind << 4 | edge->type));
		key_add(region, key, named ? edge->call : edge->offset);
	}
}

static bool agree(const uint32_t *class_of, const struct node *a, const struct node *b)
{
	for (size_t i = 0; i < a->piece->relocs.count; i++) {
		const struct edge *x = &a->edges[i], *y = &b->edges[i];

		if (x->call != y->call || (!x->call && !edges_meet(class_of, x, y)))
			return false;
	}
	return true;
}

/* Each round moves the nodes that disagree with the first of their class to new classes. */
static void refine(struct partition *partition)
{
	const struct graph *graph = partition->graph;
	struct classes *classes = &partition->classes;
	struct move {
		uint32_t node, class;
	};
	VEC(struct move) moves = {};
	VEC(uint32_t) open = {}; /* the nodes that may yet move, or be compared with */
	VEC(uint32_t) first = {}, sizes = {};

	for (uint32_t i = 0; i < graph->nodes.count; i++)
		if (graph->nodes.items[i].piece->relocs.count &&
		    !classes->cell[graph->nodes.items[i].piece->id])
			VEC_PUSH(partition->region, &open, i);
	do {
		struct map fresh = {};
		size_t kept = 0;

		VEC_RESERVE(partition->region, &first, classes->count);
		VEC_RESERVE(partition->region, &sizes, classes->count);
		memset(sizes.items, 0, classes->count * sizeof(*sizes.items));
		moves.count = 0;
		VEC_EACH (index, &open) {
			const struct node *node = &graph->nodes.items[*index];
			uint32_t class = classes->of[*index];

			if (!sizes.items[class]++)
				first.items[class] = *index;
			else if (!agree(classes->of, node,
			                &graph->nodes.items[first.items[class]])) {
				partition->key.count = 0;
				key_add(partition->region, &partition->key, class);
				classes_describe(partition->region, classes->of, node, true,
				                 &partition->key);
				VEC_PUSH(
					partition->region, &moves,
					(struct move){ *index, key_number(partition->region, &fresh,
				                                          &partition->key) });
			}
		}
		VEC_EACH (index, &open)
			if (sizes.items[classes->of[*index]] > 1)
				open.items[kept++] = *index;
		open.count = kept;
		VEC_EACH (move, &moves)
			classes->of[move->node] = classes->count + move->class;
		classes->count += map_count(&fresh);
	} while (moves.count);
}

/*
 * A program can tell two equal pieces apart by their addresses. Where one has both, the whole class
 * is split by name, so that each piece still stays with its namesakes in other programs.
 */
static void keep_addresses_distinct(struct partition *partition)
{
	const struct graph *graph = partition->graph;
	struct classes *classes = &partition->classes;
	uint32_t *last_user = REGION_ARRAY(partition->region, uint32_t, classes->count);
	bool *clashes = REGION_ARRAY(partition->region, bool, classes->count);
	struct separator separator = { .base = classes->count };

	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (!partition->taken[node->piece->id])
			continue;
		clashes[classes->of[i]] |= last_user[classes->of[i]] == node->program + 1;
		last_user[classes->of[i]] = node->program + 1;
	}
	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (partition->taken[node->piece->id] && clashes[classes->of[i]])
			classes->of[i] = separate(partition, &separator, node, classes->of[i]);
	}
	classes->count += separator.last_user.count;
}

struct classes classes_find(struct region *region, const struct graph *graph)
{
	size_t pieces = graph->piece_count;
	struct partition partition = {
		.graph = graph,
		.region = region,
		.classes = { .of = REGION_ARRAY(region, uint32_t, graph->nodes.count),
		             .content = REGION_ARRAY(region, uint32_t, pieces),
		             .cell = REGION_ARRAY(region, bool, pieces) },
		.identity = REGION_ARRAY(region, uint32_t, pieces),
		.taken = REGION_ARRAY(region, bool, pieces),
	};

	survey(&partition);
	start(&partition);
	refine(&partition);
	keep_addresses_distinct(&partition);
	refine(&partition);
	return partition.classes;
}
