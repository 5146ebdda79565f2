/* Link records. What is read must survive being written and read again. */
#include "build/package/record.h"
#include "fuzz/fuzz.h"

#include <string.h>

static bool same_words(struct region *region, const struct words *one, const struct words *other)
{
	return strcmp(words_quote(region, one), words_quote(region, other)) == 0;
}

bool fuzz_one(const struct fuzz *fuzz)
{
	struct region *region = fuzz->region;
	struct record record = {}, again = {};

	if (!record_parse(region, fuzz->diag, "/input", fuzz->bytes, fuzz->size, &record))
		return false;
	record_tidy(region, &record);
	const char *path = fuzz_file(fuzz);
	FUZZ_CHECK(record_write(region, fuzz->diag, path, &record));
	FUZZ_CHECK(record_read(region, fuzz->diag, NOWHERE, path, &again));
	FUZZ_CHECK(again.links.count == record.links.count);
	for (size_t i = 0; i < record.links.count; i++) {
		const struct link_line *one = &record.links.items[i],
				       *other = &again.links.items[i];

		FUZZ_CHECK(strcmp(one->output, other->output) == 0 &&
		           strcmp(one->folder, other->folder) == 0);
		FUZZ_CHECK(same_words(region, &one->driver, &other->driver) &&
		           same_words(region, &one->args, &other->args));
	}
	return true;
}
