/*
 * Debug information, for the unstripped twin. An object's pieces may have gone to different units
 * in different programs, so its debug sections are written once for each way that they went.
 */
#include "emit/builder.h"

struct whereabouts {
	uint32_t piece;   /* counted from the object's first */
	uint32_t section; /* 0 if the piece was dropped */
	uint64_t offset;
};

struct tracked {
	const struct object *object;
	uint32_t first_piece, piece_count;
	VEC(struct whereabouts) current;     /* in the program being looked at */
	VEC(struct whereabouts *) instances; /* each is indexed by piece */
};

struct tracker {
	struct builder *builder;
	struct tracked *objects;       /* by id */
	VEC(struct tracked *) touched; /* by the program being looked at */
};

static void note(struct tracker *tracker, const struct piece *piece, struct spot spot)
{
	struct arena *arena = tracker->builder->arena;
	const struct object *object = piece->object;

	if (!object || !object->has_debug || piece->mergeable || spot.zone == ZONE_NONE)
		return;
	struct tracked *tracked = &tracker->objects[object->id];
	if (!tracked->object) {
		tracked->object = object;
		tracked->first_piece = object->pieces.items[0]->id;
		tracked->piece_count = object->pieces.items[object->pieces.count - 1]->id + 1 -
		                       tracked->first_piece;
	}
	if (!tracked->current.count)
		VEC_PUSH(arena, &tracker->touched, tracked);
	VEC_PUSH(arena, &tracked->current,
	         (struct whereabouts){ piece->id - tracked->first_piece,
	                               tracker->builder->zone_sections[spot.zone], spot.offset });
}

static bool fits(const struct tracked *tracked, const struct whereabouts *instance)
{
	VEC_EACH (now, &tracked->current) {
		const struct whereabouts *before = &instance[now->piece];

		if (before->section &&
		    (before->section != now->section || before->offset != now->offset))
			return false;
	}
	return true;
}

static void settle(struct arena *arena, struct tracked *tracked)
{
	size_t i = 0;

	while (i < tracked->instances.count && !fits(tracked, tracked->instances.items[i]))
		i++;
	if (i == tracked->instances.count)
		VEC_PUSH(arena, &tracked->instances,
		         ARENA_ARRAY(arena, struct whereabouts, tracked->piece_count));
	VEC_EACH (now, &tracked->current)
		tracked->instances.items[i][now->piece] = *now;
	tracked->current.count = 0;
}

static void track_program(struct tracker *tracker, const struct reached *program)
{
	const struct layout *layout = tracker->builder->layout;

	for (uint32_t node = program->first; node < program->end; node++) {
		const struct piece *piece = tracker->builder->graph->nodes.items[node].piece;
		struct spot spot = layout->spots.items[layout->sharing->unit_of[node]];

		if (!piece->parts.count)
			note(tracker, piece, spot);
		VEC_EACH (part, &piece->parts)
			note(tracker, part->piece,
			     (struct spot){ spot.zone, spot.offset + part->offset });
	}
	VEC_EACH (tracked, &tracker->touched)
		settle(tracker->builder->arena, *tracked);
	tracker->touched.count = 0;
}

/* What was dropped is given address 0, which debuggers know to skip. */
static struct table_reloc retarget(struct builder *builder, const struct tracked *tracked,
                                   const struct whereabouts *instance, const struct reloc *reloc)
{
	const struct symbol *symbol = reloc->symbol;
	const struct whereabouts *target =
		symbol->piece ? &instance[symbol->piece->id - tracked->first_piece] : nullptr;
	struct table_reloc result = { reloc->offset, reloc->addend, reloc->type, 0 };
	bool tls = symbol->piece && symbol->piece->kind == PIECE_TLS;

	if (!target || !target->section) {
		result.type = tls || symbol->type == STT_TLS ? 0 : result.type;
		result.symbol = builder_symbol_at(builder, TABLE_ABSOLUTE, 0, STT_NOTYPE);
	} else if (builder->machine->rela && !tls) {
		result.symbol = builder_symbol_at(builder, target->section, 0, STT_SECTION);
		result.addend += target->offset + symbol->value;
	} else {
		result.symbol =
			builder_symbol_at(builder, target->section, target->offset + symbol->value,
		                          tls ? STT_TLS : STT_NOTYPE);
	}
	return result;
}

static void write_instance(struct builder *builder, const struct tracked *tracked,
                           struct whereabouts *instance)
{
	VEC_EACH (item, &tracked->object->pieces) {
		const struct piece *piece = *item;
		struct whereabouts *place = &instance[piece->id - tracked->first_piece];

		if (piece->kind != PIECE_DEBUG)
			continue;
		place->section = builder_section(
			builder, (struct table_section){
					 .name = piece->name, .type = SHT_PROGBITS, .align = 1 });
		place->offset = builder_append(builder, place->section, piece->bytes, piece->size);
	}
	VEC_EACH (item, &tracked->object->pieces) {
		const struct whereabouts *place = &instance[(*item)->id - tracked->first_piece];

		for (size_t i = 0; (*item)->kind == PIECE_DEBUG && i < (*item)->relocs.count; i++) {
			struct table_reloc reloc =
				retarget(builder, tracked, instance, &(*item)->relocs.items[i]);

			reloc.offset += place->offset;
			builder_add_reloc(builder, place->section, reloc);
		}
	}
}

void emit_debug(struct builder *builder)
{
	size_t count = builder->graph->model->object_count;
	struct tracker tracker = { .builder = builder,
		                   .objects = ARENA_ARRAY(builder->arena, struct tracked, count) };

	VEC_EACH (program, &builder->graph->programs)
		track_program(&tracker, program);
	for (const struct tracked *tracked = tracker.objects; tracked < tracker.objects + count;
	     tracked++)
		VEC_EACH (instance, &tracked->instances)
			write_instance(builder, tracked, *instance);
}
