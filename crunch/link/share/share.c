#include "link/share/share.h"

#include "link/share/cells.h"
#include "link/share/classes.h"
#include "link/target/stub.h"

#include <assert.h>
#include <inttypes.h>

struct stub {
	uint32_t unit, slot; /* unit is 0 until it is made */
	uint32_t last_user;
	int64_t offset;
	const struct piece *pointer; /* the slot's piece with a relocation */
};

struct merger {
	struct region *region;
	const struct graph *graph;
	struct sharing *sharing;
	struct classes classes;
	uint32_t *first_node; /* by unit */
	struct stub *stubs;   /* by name */
	enum piece_kind slot_kind;
	struct map initializers;
	struct key key;
};

struct edge share_edge(const struct sharing *sharing, struct edge edge)
{
	if (edge.kind == TO_PIECE)
		edge.to = sharing->unit_of[edge.to];
	edge.call = 0;
	return edge;
}

static struct edge *unit_edges(struct merger *merger, const struct node *node)
{
	struct edge *edges = REGION_ARRAY(merger->region, struct edge, node->piece->relocs.count);

	for (size_t i = 0; i < node->piece->relocs.count; i++)
		edges[i] = share_edge(merger->sharing, node->edges[i]);
	return edges;
}

static void add_user(struct region *region, struct users *users, uint32_t program)
{
	if (!users->count || users->items[users->count - 1] != program)
		VEC_PUSH(region, users, program);
}

static void add_use(struct merger *merger, uint32_t unit, uint32_t node)
{
	uint32_t program = merger->graph->nodes.items[node].program;

	add_user(merger->region, &merger->sharing->units.items[unit].users, program);
	VEC_PUSH(merger->region, &merger->sharing->uses[program], (struct use){ unit, node });
}

static void make_units(struct merger *merger)
{
	const struct graph *graph = merger->graph;
	struct sharing *sharing = merger->sharing;
	uint32_t *numbers = REGION_ARRAY(merger->region, uint32_t, merger->classes.count);

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct piece *piece = graph->nodes.items[i].piece;
		uint32_t *number = &numbers[merger->classes.of[i]];

		if (!*number) {
			VEC_PUSH(merger->region, &sharing->units,
			         (struct unit){ .piece = piece,
			                        .cell = merger->classes.cell[piece->id] });
			merger->first_node[sharing->units.count - 1] = i;
			*number = sharing->units.count;
		}
		struct unit *unit = &sharing->units.items[*number - 1];
		assert(piece->size == unit->piece->size && piece->kind == unit->piece->kind);
		sharing->unit_of[i] = *number - 1;
		unit->align = piece->align > unit->align ? piece->align : unit->align;
		add_use(merger, *number - 1, i);
	}
	for (size_t i = 0; i < sharing->units.count; i++)
		sharing->units.items[i].edges =
			unit_edges(merger, &graph->nodes.items[merger->first_node[i]]);
}

/* Makes the node the initial value of the cell in its program. Slots have no content number. */
static void use_initializer(struct merger *merger, uint32_t cell, const struct node *node)
{
	struct sharing *sharing = merger->sharing;

	merger->key.count = 0;
	VEC_PUSH(merger->region, &merger->key, cell);
	if (node->piece->id < merger->graph->piece_count)
		VEC_PUSH(merger->region, &merger->key, merger->classes.content[node->piece->id]);
	classes_describe(merger->region, sharing->unit_of, node, false, &merger->key);
	uint32_t number = key_number(merger->region, &merger->initializers, &merger->key);
	if (number == sharing->initializers.count)
		VEC_PUSH(merger->region, &sharing->initializers,
		         (struct initializer){ .cell = cell,
		                               .piece = node->piece,
		                               .edges = unit_edges(merger, node) });
	add_user(merger->region, &sharing->initializers.items[number].users, node->program);
}

static const struct stub *stub_for(struct merger *merger, name_id name)
{
	struct stub *stub = &merger->stubs[name];
	struct sharing *sharing = merger->sharing;

	if (stub->unit)
		return stub;
	const char *label = merger->graph->names.items[name];
	const char *ours = text_after(label, RUNTIME_PREFIX);
	struct stub_pieces pieces =
		stub_make(merger->region, &sharing->piece_count, merger->graph->runtime,
	                  region_printf(merger->region, "crunch_stub.%s", ours ? ours : label),
	                  merger->slot_kind);
	const struct symbol *code = pieces.entry;
	struct piece *slot = pieces.slot;
	struct edge *edges = REGION_ARRAY(merger->region, struct edge, code->piece->relocs.count);

	*stub = (struct stub){ .unit = sharing->units.count + 1,
		               .slot = sharing->units.count,
		               .last_user = NO_NODE,
		               .offset = code->value,
		               .pointer = slot };
	slot->bytes = region_alloc(merger->region, slot->size, 1);
	VEC_PUSH(merger->region, &slot->relocs,
	         (struct reloc){ .symbol = code,
	                         .type = merger->graph->target->machine->absolute_word });
	for (size_t i = 0; i < code->piece->relocs.count; i++)
		edges[i] = (struct edge){ .kind = TO_PIECE, .to = stub->slot };
	VEC_PUSH(merger->region, &sharing->units,
	         (struct unit){ .piece = slot, .align = slot->align, .cell = true, .stub = true });
	VEC_PUSH(merger->region, &sharing->units,
	         (struct unit){ .piece = code->piece,
	                        .edges = edges,
	                        .align = code->piece->align,
	                        .stub = true });
	return stub;
}

/* Where the programs that share a unit disagree about a call, it goes through a stub. */
static void divert_calls(struct merger *merger)
{
	const struct graph *graph = merger->graph;
	struct sharing *sharing = merger->sharing;

	for (size_t index = 0; index < graph->nodes.count; index++) {
		const struct node *node = &graph->nodes.items[index];
		uint32_t unit = sharing->unit_of[index];
		const struct node *first = &graph->nodes.items[merger->first_node[unit]];

		if (sharing->units.items[unit].cell)
			continue;
		for (size_t i = 0; i < node->piece->relocs.count; i++) {
			if (!node->edges[i].call ||
			    edges_meet(sharing->unit_of, &node->edges[i], &first->edges[i]))
				continue;
			const struct stub *stub = stub_for(merger, node->edges[i].call);
			((struct edge *)sharing->units.items[unit].edges)[i] =
				(struct edge){ .kind = TO_PIECE,
				               .type = STT_FUNC,
				               .to = stub->unit,
				               .offset = stub->offset };
		}
	}
}

static void make_initializers(struct merger *merger)
{
	const struct graph *graph = merger->graph;
	struct sharing *sharing = merger->sharing;

	for (uint32_t index = 0; index < graph->nodes.count; index++) {
		const struct node *node = &graph->nodes.items[index];
		const struct unit *unit = &sharing->units.items[sharing->unit_of[index]];

		if (unit->cell && node->piece->bytes)
			use_initializer(merger, sharing->unit_of[index], node);
		for (size_t i = 0; !unit->cell && i < node->piece->relocs.count; i++) {
			struct stub *stub = &merger->stubs[node->edges[i].call];

			if (!stub->unit || unit->edges[i].to != stub->unit)
				continue;
			add_use(merger, stub->unit, index);
			if (stub->last_user == node->program)
				continue;
			stub->last_user = node->program;
			add_use(merger, stub->slot, index);
			use_initializer(merger, stub->slot,
			                &(struct node){ stub->pointer, &node->edges[i],
			                                .program = node->program });
		}
	}
}

struct sharing *share_run(struct region *region, const struct graph *graph)
{
	struct sharing *sharing = REGION_NEW(region, struct sharing);
	struct merger merger = { .region = region,
		                 .graph = graph,
		                 .sharing = sharing,
		                 .classes = classes_find(region, graph),
		                 .stubs = REGION_ARRAY(region, struct stub, graph->names.count) };

	/* Where libc protects RELRO data, nothing can redirect a stub after start-up. */
	merger.slot_kind = PIECE_DATA;
	VEC_EACH (program, &graph->programs)
		if (program->relro)
			merger.slot_kind = PIECE_RELRO;
	merger.first_node = REGION_ARRAY(region, uint32_t, merger.classes.count);
	sharing->graph = graph;
	sharing->piece_count = graph->piece_count;
	sharing->unit_of = REGION_ARRAY(region, uint32_t, graph->nodes.count);
	sharing->uses = REGION_ARRAY(region, struct uses, graph->programs.count);
	for (size_t i = 0; i < graph->programs.count; i++)
		VEC_RESERVE(region, &sharing->uses[i],
		            (graph->programs.items[i].end - graph->programs.items[i].first) * 9 /
		                    8);
	make_units(&merger);
	divert_calls(&merger);
	make_initializers(&merger);
	cells_settle(region, sharing);
	return sharing;
}

bool share_is_unwound(const struct sharing *sharing, const struct unit *unit)
{
	VEC_EACH (user, &unit->users)
		if (sharing->graph->programs.items[*user].unwinds)
			return true;
	return false;
}

void share_dump(FILE *stream, const struct sharing *sharing)
{
	VEC_EACH (unit, &sharing->units) {
		const struct piece *piece = unit->piece;

		fprintf(stream, "%s\t%" PRIu64 "\t%s\t%s\t", unit->cell ? "cell" : "unit",
		        piece->size, piece_label(piece),
		        piece->object ? piece->object->source : "-");
		VEC_EACH (user, &unit->users)
			fprintf(stream, "%s%s", user == unit->users.items ? "" : " ",
			        sharing->graph->programs.items[*user].resolution->link->program);
		fputc('\n', stream);
	}
}
