#include "link/target/stub.h"

static struct symbol *add_label(struct region *region, struct piece *piece, const char *name,
                                int64_t value, uint8_t type)
{
	struct symbol *symbol = piece_symbol(region, piece, value);

	symbol->name = name;
	symbol->type = type;
	symbol->size = piece->size;
	VEC_PUSH(region, &piece->symbols, symbol);
	return symbol;
}

struct stub_pieces stub_make(struct region *region, uint32_t *piece_count,
                             const struct runtime *runtime, const char *name,
                             enum piece_kind slot_kind)
{
	const struct piece *pattern = runtime->stub->piece;
	struct piece *code = piece_new(region, piece_count, PIECE_CODE, name);
	struct piece *slot = piece_new(region, piece_count, slot_kind, name);

	slot->size = slot->align = pattern->object->machine->word;
	const struct symbol *target =
		add_label(region, slot, region_printf(region, "%s.slot", name), 0, STT_OBJECT);
	code->bytes = pattern->bytes;
	code->size = pattern->size;
	code->align = pattern->align;
	VEC_EACH (reloc, &pattern->relocs) {
		struct reloc copy = *reloc;

		copy.symbol = target;
		VEC_PUSH(region, &code->relocs, copy);
	}
	const struct symbol *entry = add_label(region, code, name, runtime->stub->value, STT_FUNC);
	VEC_EACH (symbol, &pattern->symbols)
		if ((*symbol)->name[0] == '$') /* mapping symbols */
			VEC_PUSH(region, &code->symbols, *symbol);
	return (struct stub_pieces){ entry, slot };
}
