/* Libraries that are linker scripts. */
#include "link/input/script.h"
#include "fuzz/fuzz.h"

#include <string.h>

bool fuzz_one(const struct fuzz *fuzz)
{
	char *text = strndup(fuzz->bytes, fuzz->size);
	struct words args = {};
	bool accepted = script_parse(fuzz->region, fuzz->diag, "input", text, &args);

	fuzz_touch_words(&args);
	free(text);
	return accepted;
}
