/* The object model: an ELF object, cut into pieces. */
#include "link/input/object.h"
#include "fuzz/fuzz.h"

static void check_symbol(const struct symbol *symbol)
{
	FUZZ_CHECK(symbol);
	FUZZ_CHECK(symbol->home != HOME_PIECE || symbol->piece);
	if (symbol->name)
		fuzz_touch_text(symbol->name);
}

bool fuzz_one(const struct fuzz *fuzz)
{
	if (!object_has_magic(fuzz->bytes, fuzz->size))
		return true;
	const struct object *object =
		object_load(model_new(fuzz->region), fuzz->diag, "input", fuzz->bytes, fuzz->size);
	if (!object)
		return false;
	VEC_EACH (each, &object->pieces) {
		const struct piece *piece = *each;

		fuzz_touch_text(piece_label(piece));
		fuzz_touch(piece->bytes, piece->size);
		FUZZ_CHECK(piece->align && !(piece->align & (piece->align - 1)));
		FUZZ_CHECK(piece->group <= object->groups.count);
		VEC_EACH (reloc, &piece->relocs) {
			FUZZ_CHECK(reloc->offset <= piece->size);
			check_symbol(reloc->symbol);
		}
	}
	VEC_EACH (symbol, &object->globals)
		check_symbol(*symbol);
	fuzz_touch_words(&object->warnings);
	return true;
}
