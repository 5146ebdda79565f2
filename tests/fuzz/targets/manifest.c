/* The manifest, bare or inside an executable. No path in it may leave the install folder. */
#include "base/file.h"
#include "deploy/install/placement.h"
#include "fuzz/fuzz.h"

#include <string.h>

static void check_path(struct region *region, const char *path)
{
	const char *clean = path_clean(region, path);

	FUZZ_CHECK(*path && clean && strcmp(clean, path) == 0);
}

bool fuzz_one(const struct fuzz *fuzz)
{
	struct region *region = fuzz->region;
	const struct manifest *manifest =
		fuzz->size && fuzz->bytes[0] == '\177'
			? manifest_read(region, fuzz->diag, fuzz_file(fuzz))
			: manifest_decode(region, fuzz->diag, "input", fuzz->bytes, fuzz->size);
	size_t size;

	if (!manifest)
		return false;
	const struct placement placement = placement_make(region, manifest, true, "");
	check_path(region, placement.binary);
	VEC_EACH (link, &placement.links)
		check_path(region, *link);
	const char *bytes = manifest_encode(region, manifest, &size);
	const struct manifest *again = manifest_decode(region, fuzz->diag, "again", bytes, size);
	FUZZ_CHECK(again && again->names.count == manifest->names.count);
	return true;
}
