/* ar archives, plain and thin. */
#include "link/input/archive.h"
#include "fuzz/fuzz.h"

bool fuzz_one(const struct fuzz *fuzz)
{
	if (!archive_has_magic(fuzz->bytes, fuzz->size))
		return true;
	const struct archive *archive = archive_parse(model_new(fuzz->region), fuzz->diag, "input",
	                                              fuzz->bytes, fuzz->size);
	if (!archive)
		return false;
	VEC_EACH (member, &archive->members) {
		fuzz_touch_text(member->name);
		fuzz_touch(member->bytes, member->size);
	}
	VEC_EACH (symbol, &archive->index)
		FUZZ_CHECK(symbol->member < archive->members.count);
	return true;
}
