/* What follows from the config's compiler: the flags it gets, and its C++ twin. */
#include "base/file.h"
#include "base/process.h"
#include "config/config.h"

#include <string.h>

struct words config_crunch_flags(struct arena *arena, const char *folder, bool unwinding)
{
	struct words flags = { 0 };

	WORDS_ADD(arena, &flags, "-Os", "-ffunction-sections", "-fdata-sections", "-fno-pie");
	if (!unwinding)
		WORDS_ADD(arena, &flags, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables");
	if (folder)
		words_add(arena, &flags, arena_printf(arena, "-ffile-prefix-map=%s=.", folder));
	return flags;
}

/* "arm-linux-gcc-12" gives "arm-linux-g++-12". NULL if the word names no known driver. */
static const char *twin_of(struct arena *arena, const char *word)
{
	static const char *const twins[][2] = {
		{ "++", "++" }, { "clang", "clang++" }, { "gcc", "g++" }, { "cc", "c++" }
	};
	const char *base = path_base(word);

	if (*word == '-' || TEXT_IS(base, "distcc", "icecc"))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(twins); i++) {
		for (const char *at = base; (at = strstr(at, twins[i][0])); at++) {
			const char *rest = at + strlen(twins[i][0]);

			if (!*rest || *rest == '-')
				return arena_printf(arena, "%.*s%s%s", (int)(at - word), word,
				                    twins[i][1], rest);
		}
	}
	return NULL;
}

struct words config_cxx(struct arena *arena, const struct config *config)
{
	struct words driver = { 0 };
	const char *named = getenv("CXX");

	words_add_all(arena, &driver, &config->cc);
	VEC_EACH (word, &driver) {
		const char *twin = twin_of(arena, *word);

		if (twin && process_find(arena, twin)) {
			*word = twin;
			return driver;
		}
	}
	return words_split(arena, named ? named : "");
}
