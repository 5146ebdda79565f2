#include "share/share.h"

#include "share/cells.h"
#include "share/classes.h"

#include <inttypes.h>

struct stub {
	uint32_t unit, slot; /* unit is 0 until it is made */
	uint32_t last_user;
	int64_t offset;
	const struct piece *pointer; /* the slot's piece with a relocation */
};

struct builder {
	struct arena *arena;
	const struct graph *graph;
	struct sharing *sharing;
	struct classes classes;
	uint32_t *first_node; /* by unit */
	struct stub *stubs;   /* by name */
	enum piece_kind slot_kind;
	struct map images;
	struct key key;
};

struct edge share_edge(const struct sharing *sharing, struct edge edge)
{
	if (edge.kind == TO_PIECE)
		edge.to = sharing->unit_of[edge.to];
	edge.call = 0;
	return edge;
}

static struct edge *unit_edges(struct builder *builder, const struct node *node)
{
	struct edge *edges = ARENA_ARRAY(builder->arena, struct edge, node->piece->relocs.count);

	for (size_t i = 0; i < node->piece->relocs.count; i++)
		edges[i] = share_edge(builder->sharing, node->edges[i]);
	return edges;
}

static void add_user(struct arena *arena, struct users *users, uint32_t program)
{
	if (!users->count || users->items[users->count - 1] != program)
		VEC_PUSH(arena, users, program);
}

static void add_use(struct builder *builder, uint32_t unit, uint32_t node)
{
	uint32_t program = builder->graph->nodes.items[node].program;

	add_user(builder->arena, &builder->sharing->units.items[unit].users, program);
	VEC_PUSH(builder->arena, &builder->sharing->uses[program], (struct use){ unit, node });
}

static void make_units(struct builder *builder)
{
	const struct graph *graph = builder->graph;
	struct sharing *sharing = builder->sharing;
	uint32_t *numbers = ARENA_ARRAY(builder->arena, uint32_t, builder->classes.count);

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct piece *piece = graph->nodes.items[i].piece;
		uint32_t *number = &numbers[builder->classes.of[i]];

		if (!*number) {
			VEC_PUSH(builder->arena, &sharing->units,
			         (struct unit){ .piece = piece,
			                        .cell = builder->classes.cell[piece->id] });
			builder->first_node[sharing->units.count - 1] = i;
			*number = sharing->units.count;
		}
		struct unit *unit = &sharing->units.items[*number - 1];
		sharing->unit_of[i] = *number - 1;
		unit->align = piece->align > unit->align ? piece->align : unit->align;
		add_use(builder, *number - 1, i);
	}
	for (size_t i = 0; i < sharing->units.count; i++)
		sharing->units.items[i].edges =
			unit_edges(builder, &graph->nodes.items[builder->first_node[i]]);
}

/* Makes the node the initial value of the cell in its program. Slots have no content number. */
static void use_image(struct builder *builder, uint32_t cell, const struct node *node)
{
	struct sharing *sharing = builder->sharing;

	builder->key.count = 0;
	VEC_PUSH(builder->arena, &builder->key, cell);
	if (node->piece->id < builder->classes.piece_count)
		VEC_PUSH(builder->arena, &builder->key, builder->classes.content[node->piece->id]);
	classes_describe(builder->graph, sharing->unit_of, node, false, &builder->key);
	uint32_t number = key_number(builder->arena, &builder->images, &builder->key);
	if (number == sharing->images.count)
		VEC_PUSH(builder->arena, &sharing->images,
		         (struct image){ .cell = cell,
		                         .piece = node->piece,
		                         .edges = unit_edges(builder, node) });
	add_user(builder->arena, &sharing->images.items[number].users, node->program);
}

static const struct stub *stub_for(struct builder *builder, name_id name)
{
	struct stub *stub = &builder->stubs[name];
	struct sharing *sharing = builder->sharing;
	const struct runtime *runtime = builder->graph->runtime;
	struct model *model = builder->graph->model;
	struct piece *slot;

	if (stub->unit)
		return stub;
	const char *label = model->names.items[name], *ours = text_after(label, RUNTIME_PREFIX);
	const struct symbol *code = runtime_stub(
		model, runtime, arena_printf(builder->arena, "crunch_stub.%s", ours ? ours : label),
		builder->slot_kind, &slot);
	struct edge *edges = ARENA_ARRAY(builder->arena, struct edge, code->piece->relocs.count);

	*stub = (struct stub){ .unit = sharing->units.count + 1,
		               .slot = sharing->units.count,
		               .last_user = NO_NODE,
		               .offset = code->value,
		               .pointer = slot };
	slot->bytes = arena_alloc(builder->arena, slot->size, 1);
	VEC_PUSH(builder->arena, &slot->relocs,
	         (struct reloc){ .symbol = code,
	                         .type = builder->graph->target->machine->absolute_word });
	for (size_t i = 0; i < code->piece->relocs.count; i++)
		edges[i] = (struct edge){ .kind = TO_PIECE, .to = stub->slot };
	VEC_PUSH(builder->arena, &sharing->units,
	         (struct unit){ .piece = slot, .align = slot->align, .cell = true, .stub = true });
	VEC_PUSH(builder->arena, &sharing->units,
	         (struct unit){ .piece = code->piece,
	                        .edges = edges,
	                        .align = code->piece->align,
	                        .stub = true });
	return stub;
}

/* Where the programs that share a unit disagree about a call, it goes through a stub. */
static void divert_calls(struct builder *builder)
{
	const struct graph *graph = builder->graph;
	struct sharing *sharing = builder->sharing;

	for (size_t index = 0; index < graph->nodes.count; index++) {
		const struct node *node = &graph->nodes.items[index];
		uint32_t unit = sharing->unit_of[index];
		const struct node *first = &graph->nodes.items[builder->first_node[unit]];

		if (sharing->units.items[unit].cell)
			continue;
		for (size_t i = 0; i < node->piece->relocs.count; i++) {
			if (!node->edges[i].call ||
			    edges_meet(sharing->unit_of, &node->edges[i], &first->edges[i]))
				continue;
			const struct stub *stub = stub_for(builder, node->edges[i].call);
			((struct edge *)sharing->units.items[unit].edges)[i] =
				(struct edge){ .kind = TO_PIECE,
				               .type = STT_FUNC,
				               .to = stub->unit,
				               .offset = stub->offset };
		}
	}
}

static void make_images(struct builder *builder)
{
	const struct graph *graph = builder->graph;
	struct sharing *sharing = builder->sharing;

	for (uint32_t index = 0; index < graph->nodes.count; index++) {
		const struct node *node = &graph->nodes.items[index];
		const struct unit *unit = &sharing->units.items[sharing->unit_of[index]];

		if (unit->cell && node->piece->bytes)
			use_image(builder, sharing->unit_of[index], node);
		for (size_t i = 0; !unit->cell && i < node->piece->relocs.count; i++) {
			struct stub *stub = &builder->stubs[node->edges[i].call];

			if (!stub->unit || unit->edges[i].to != stub->unit)
				continue;
			add_use(builder, stub->unit, index);
			if (stub->last_user == node->program)
				continue;
			stub->last_user = node->program;
			add_use(builder, stub->slot, index);
			use_image(builder, stub->slot,
			          &(struct node){ stub->pointer, &node->edges[i],
			                          .program = node->program });
		}
	}
}

struct sharing *share_run(const struct graph *graph)
{
	struct arena *arena = graph->model->arena;
	struct sharing *sharing = ARENA_NEW(arena, struct sharing);
	struct builder builder = { .arena = arena,
		                   .graph = graph,
		                   .sharing = sharing,
		                   .classes = classes_find(graph),
		                   .stubs = ARENA_ARRAY(arena, struct stub,
		                                        graph->model->names.count) };

	/* Where libc protects RELRO data, nothing can redirect a stub after start-up. */
	builder.slot_kind = PIECE_DATA;
	VEC_EACH (program, &graph->programs)
		if (program->relro)
			builder.slot_kind = PIECE_RELRO;
	builder.first_node = ARENA_ARRAY(arena, uint32_t, builder.classes.count);
	sharing->graph = graph;
	sharing->unit_of = ARENA_ARRAY(arena, uint32_t, graph->nodes.count);
	sharing->uses = ARENA_ARRAY(arena, struct uses, graph->programs.count);
	for (size_t i = 0; i < graph->programs.count; i++)
		VEC_RESERVE(arena, &sharing->uses[i],
		            (graph->programs.items[i].end - graph->programs.items[i].first) * 9 /
		                    8);
	make_units(&builder);
	divert_calls(&builder);
	make_images(&builder);
	cells_settle(arena, sharing);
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
