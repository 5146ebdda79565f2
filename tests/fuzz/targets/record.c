/* Link records. What is read must survive being written and read again. */
#include "package/record.h"
#include "fuzz/fuzz.h"

#include <string.h>

static bool same_words(struct arena *arena, const struct words *one, const struct words *other)
{
	return strcmp(words_quote(arena, one), words_quote(arena, other)) == 0;
}

bool fuzz_one(const struct fuzz *fuzz)
{
	struct arena *arena = fuzz->arena;
	struct record record = {}, again = {};

	if (!record_parse(arena, fuzz->diag, "/input", fuzz->bytes, fuzz->size, &record))
		return false;
	record_tidy(arena, &record);
	const char *path = fuzz_file(fuzz);
	FUZZ_CHECK(record_write(arena, fuzz->diag, path, &record));
	FUZZ_CHECK(record_read(arena, fuzz->diag, NOWHERE, path, &again));
	FUZZ_CHECK(again.links.count == record.links.count);
	for (size_t i = 0; i < record.links.count; i++) {
		const struct record_link *one = &record.links.items[i],
					 *other = &again.links.items[i];

		FUZZ_CHECK(strcmp(one->output, other->output) == 0 &&
		           strcmp(one->folder, other->folder) == 0);
		FUZZ_CHECK(same_words(arena, &one->driver, &other->driver) &&
		           same_words(arena, &one->args, &other->args));
	}
	return true;
}
