/*
 * Debug information, for the unstripped twin. An object's pieces may have gone to different units
 * in different programs, so its debug sections are written once for each way that they went.
 */
#include "link/emit/emitter.h"

struct output_address {
	uint32_t piece;   /* counted from the object's first */
	uint32_t section; /* 0 if the piece was dropped */
	uint64_t offset;
};

struct tracked {
	const struct object *object;
	uint32_t first_piece, piece_count;
	VEC(struct output_address) current;     /* in the program being looked at */
	VEC(struct output_address *) instances; /* each is indexed by piece */
};

struct tracker {
	struct emitter *emitter;
	struct tracked *objects;       /* by id */
	VEC(struct tracked *) touched; /* by the program being looked at */
};

static void note(struct tracker *tracker, const struct piece *piece, struct spot spot)
{
	struct region *region = tracker->emitter->region;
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
		VEC_PUSH(region, &tracker->touched, tracked);
	VEC_PUSH(region, &tracked->current,
	         (struct output_address){ piece->id - tracked->first_piece,
	                                  tracker->emitter->zone_sections[spot.zone],
	                                  spot.offset });
}

static bool fits(const struct tracked *tracked, const struct output_address *instance)
{
	VEC_EACH (now, &tracked->current) {
		const struct output_address *before = &instance[now->piece];

		if (before->section &&
		    (before->section != now->section || before->offset != now->offset))
			return false;
	}
	return true;
}

static void settle(struct region *region, struct tracked *tracked)
{
	size_t i = 0;

	while (i < tracked->instances.count && !fits(tracked, tracked->instances.items[i]))
		i++;
	if (i == tracked->instances.count)
		VEC_PUSH(region, &tracked->instances,
		         REGION_ARRAY(region, struct output_address, tracked->piece_count));
	VEC_EACH (now, &tracked->current)
		tracked->instances.items[i][now->piece] = *now;
	tracked->current.count = 0;
}

static void track_program(struct tracker *tracker, const struct reached *program)
{
	const struct layout *layout = tracker->emitter->layout;

	for (uint32_t node = program->first; node < program->end; node++) {
		const struct piece *piece = tracker->emitter->graph->nodes.items[node].piece;
		struct spot spot = layout->spots.items[layout->sharing->unit_of[node]];

		if (!piece->parts.count)
			note(tracker, piece, spot);
		VEC_EACH (part, &piece->parts)
			note(tracker, part->piece,
			     (struct spot){ spot.zone, spot.offset + part->offset });
	}
	VEC_EACH (tracked, &tracker->touched)
		settle(tracker->emitter->region, *tracked);
	tracker->touched.count = 0;
}

/* What was dropped is given address 0, which debuggers know to skip. */
static struct table_reloc retarget(struct emitter *emitter, const struct tracked *tracked,
                                   const struct output_address *instance, const struct reloc *reloc)
{
	const struct symbol *symbol = reloc->symbol;
	const struct output_address *target =
		symbol->piece ? &instance[symbol->piece->id - tracked->first_piece] : nullptr;
	struct table_reloc result = { reloc->offset, reloc->addend, reloc->type, 0 };
	bool tls = symbol->piece && symbol->piece->kind == PIECE_TLS;

	if (!target || !target->section) {
		result.type = tls || symbol->type == STT_TLS ? 0 : result.type;
		result.symbol = emitter_symbol_at(emitter, TABLE_ABSOLUTE, 0, STT_NOTYPE);
	} else if (emitter->machine->rela && !tls) {
		result.symbol = emitter_symbol_at(emitter, target->section, 0, STT_SECTION);
		result.addend += target->offset + symbol->value;
	} else {
		result.symbol =
			emitter_symbol_at(emitter, target->section, target->offset + symbol->value,
		                          tls ? STT_TLS : STT_NOTYPE);
	}
	return result;
}

static void write_instance(struct emitter *emitter, const struct tracked *tracked,
                           struct output_address *instance)
{
	VEC_EACH (item, &tracked->object->pieces) {
		const struct piece *piece = *item;
		struct output_address *place = &instance[piece->id - tracked->first_piece];

		if (piece->kind != PIECE_DEBUG)
			continue;
		place->section = emitter_section(
			emitter, (struct table_section){
					 .name = piece->name, .type = SHT_PROGBITS, .align = 1 });
		place->offset = emitter_append(emitter, place->section, piece->bytes, piece->size);
	}
	VEC_EACH (item, &tracked->object->pieces) {
		const struct output_address *place = &instance[(*item)->id - tracked->first_piece];

		for (size_t i = 0; (*item)->kind == PIECE_DEBUG && i < (*item)->relocs.count; i++) {
			struct table_reloc reloc =
				retarget(emitter, tracked, instance, &(*item)->relocs.items[i]);

			reloc.offset += place->offset;
			emitter_add_reloc(emitter, place->section, reloc);
		}
	}
}

void emit_debug(struct emitter *emitter)
{
	size_t count = emitter->graph->object_count;
	struct tracker tracker = { .emitter = emitter,
		                   .objects =
		                           REGION_ARRAY(emitter->region, struct tracked, count) };

	VEC_EACH (program, &emitter->graph->programs)
		track_program(&tracker, program);
	for (const struct tracked *tracked = tracker.objects; tracked < tracker.objects + count;
	     tracked++)
		VEC_EACH (instance, &tracked->instances)
			write_instance(emitter, tracked, *instance);
}
