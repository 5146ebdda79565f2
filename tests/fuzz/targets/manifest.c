/* The manifest, bare or inside an executable. No path in it may leave the install folder. */
#include "fuzz/fuzz.h"
#include "install/placement.h"

#include <string.h>

static void check_path(struct arena *arena, const char *path)
{
	const char *clean = manifest_clean_path(arena, path);

	FUZZ_CHECK(*path && clean && strcmp(clean, path) == 0);
}

bool fuzz_one(const struct fuzz *fuzz)
{
	struct arena *arena = fuzz->arena;
	const struct manifest *manifest =
		fuzz->size && fuzz->bytes[0] == '\177'
			? manifest_read(arena, fuzz->diag, fuzz_file(fuzz))
			: manifest_decode(arena, fuzz->diag, "input", fuzz->bytes, fuzz->size);
	size_t size;

	if (!manifest)
		return false;
	const struct placement placement = placement_make(arena, manifest, true, "");
	check_path(arena, placement.binary);
	VEC_EACH (link, &placement.links)
		check_path(arena, *link);
	const char *bytes = manifest_encode(arena, manifest, &size);
	const struct manifest *again = manifest_decode(arena, fuzz->diag, "again", bytes, size);
	FUZZ_CHECK(again && again->names.count == manifest->names.count);
	return true;
}
