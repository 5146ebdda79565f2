/*
 * Unwind records go into the binary only for code that a program with an unwinder uses. The others
 * become .debug_frame, which costs the stripped binary nothing and still gives gdb its backtraces.
 */
#include "link/emit/emitter.h"

#include <assert.h>
#include <string.h>

enum {
	CIE_POINTER = 4,
	AUGMENTATION = 9,
	ENCODING = 16, /* of addresses, in a CIE whose augmentation is "zR" */
	PC_RELATIVE_32 = 0x1b,
	ABSOLUTE_32 = 0x03,
	EXIDX_CANNOT_UNWIND = 1,
};

struct frames {
	struct emitter *emitter;
	bool for_debugger;
	uint32_t section;
	uint64_t *cie_ends; /* by unit; 0 until the CIE is written */
};

static bool is_plain_cie(const struct piece *cie)
{
	return cie->size > ENCODING && memcmp(cie->bytes + AUGMENTATION, "zR", 3) == 0 &&
	       cie->bytes[ENCODING - 1] == 1 && cie->bytes[ENCODING] == PC_RELATIVE_32;
}

static uint8_t *add_record(struct frames *frames, const struct unit *unit, uint64_t *offset)
{
	struct emitter *emitter = frames->emitter;

	*offset = emitter_append(emitter, frames->section, unit->piece->bytes, unit->piece->size);
	size_t first = emitter->tables.sections.items[frames->section].relocs.count;
	emitter_relocate(emitter, frames->section, *offset, unit);
	const struct table_section *section = &emitter->tables.sections.items[frames->section];
	for (size_t i = first; frames->for_debugger && i < section->relocs.count; i++)
		if (section->relocs.items[i].type == emitter->machine->relative_32)
			section->relocs.items[i].type = emitter->machine->absolute_32;
	return emitter->contents.items[frames->section].items + *offset;
}

static void add_fde(struct frames *frames, const struct unit *fde)
{
	struct emitter *emitter = frames->emitter;
	uint32_t index = fde->edges[0].to; /* an FDE's first edge is to its CIE */
	const struct unit *cie = &emitter->layout->units.items[index];
	uint64_t offset;

	assert(cie->piece->kind == PIECE_CIE);
	if (frames->for_debugger && !is_plain_cie(cie->piece))
		return;
	if (!frames->section)
		frames->section = emitter_section(
			emitter,
			(struct table_section){ .name = frames->for_debugger ? ".debug_frame"
		                                                             : ".eh_frame",
		                                .type = SHT_PROGBITS,
		                                .flags = frames->for_debugger ? 0 : SHF_ALLOC,
		                                .align = 4 });
	if (!frames->cie_ends[index]) {
		uint8_t *bytes = add_record(frames, cie, &offset);

		frames->cie_ends[index] = offset + cie->piece->size;
		if (frames->for_debugger) {
			write_32(bytes + CIE_POINTER, UINT32_MAX);
			bytes[ENCODING] = ABSOLUTE_32;
		}
	}
	uint64_t cie_offset = frames->cie_ends[index] - cie->piece->size;
	uint8_t *bytes = add_record(frames, fde, &offset);
	write_32(bytes + CIE_POINTER,
	         frames->for_debugger ? cie_offset : offset + CIE_POINTER - cie_offset);
}

bool emit_frames(struct emitter *emitter)
{
	const struct layout *layout = emitter->layout;
	struct frames frames[2];

	for (size_t i = 0; i < COUNT_OF(frames); i++)
		frames[i] = (struct frames){ .emitter = emitter,
			                     .for_debugger = i,
			                     .cie_ends = REGION_ARRAY(emitter->region, uint64_t,
			                                              layout->units.count) };
	VEC_EACH (unit, &layout->units)
		if (unit->piece->kind == PIECE_FDE)
			add_fde(&frames[!share_is_unwound(layout->sharing, unit)], unit);
	if (frames[0].section)
		emitter_append(emitter, frames[0].section, "\0\0\0", 4);
	return frames[0].section != 0;
}

/* ARM's index is sorted by address, and each entry holds until the next. */
bool emit_exidx(struct emitter *emitter)
{
	const struct layout *layout = emitter->layout;
	uint32_t section = 0;
	bool covered = false;

	VEC_EACH (index, &layout->text) {
		const struct unit *code = &layout->units.items[*index];
		bool has_entry = false;

		for (size_t i = 0; i < code->piece->relocs.count; i++) {
			if (code->piece->relocs.items[i].role != RELOC_COMPANION)
				continue;
			const struct unit *entries = &layout->units.items[code->edges[i].to];
			if (entries->piece->kind != PIECE_EXIDX ||
			    !share_is_unwound(layout->sharing, entries))
				continue;
			section = emitter_section(
				emitter,
				(struct table_section){ .name = ".ARM.exidx",
			                                .type = emitter->machine->exidx_type,
			                                .flags = SHF_ALLOC | SHF_LINK_ORDER,
			                                .link = emitter->zone_sections[ZONE_TEXT],
			                                .align = 4 });
			emitter_relocate(emitter, section,
			                 emitter_append(emitter, section, entries->piece->bytes,
			                                entries->piece->size),
			                 entries);
			covered = has_entry = true;
		}
		if (!covered || has_entry || code->piece->kind != PIECE_CODE)
			continue;
		uint64_t offset = emitter_append(emitter, section,
		                                 (uint8_t[8]){ [4] = EXIDX_CANNOT_UNWIND }, 8);
		uint32_t symbol = emitter_symbol_for(
			emitter, &(struct edge){ .kind = TO_PIECE, .to = *index });
		emitter_add_reloc(
			emitter, section,
			(struct table_reloc){ offset, 0, emitter->machine->exidx_offset, symbol });
		covered = false;
	}
	return section != 0;
}
