/* crunchide's rewriting of an object. The input's length chooses the mode. */
#include "elf/hide.h"
#include "fuzz/fuzz.h"

bool fuzz_one(const struct fuzz *fuzz)
{
	struct hide_options options = { .rename = fuzz->size % 3 == 1,
		                        .lend = fuzz->size % 3 == 2 };

	map_put(fuzz->region, &options.keep, "main", "main");
	return hide_symbols(fuzz->region, fuzz->diag, fuzz_file(fuzz), &options);
}
