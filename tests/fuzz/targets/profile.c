/* Profiles. What is read must be readable again once written. */
#include "link/heat/profile.h"
#include "fuzz/fuzz.h"

bool fuzz_one(const struct fuzz *fuzz)
{
	const struct profile *profile =
		profile_parse(fuzz->region, fuzz->diag, "input", fuzz->bytes, fuzz->size);

	if (!profile)
		return false;
	const char *path = fuzz_file(fuzz);
	FUZZ_CHECK(profile_write(fuzz->region, fuzz->diag, profile, path));
	const struct profile *again = profile_read(fuzz->region, fuzz->diag, NOWHERE, path);
	FUZZ_CHECK(again && again->programs.count == profile->programs.count);
	for (size_t i = 0; i < profile->programs.count; i++)
		FUZZ_CHECK(again->programs.items[i].entries.count <=
		           profile->programs.items[i].entries.count);
	return true;
}
