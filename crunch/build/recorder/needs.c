/*
 * A shared library knows what it depends on, and a static one does not. So a link that was written
 * for libselinux.so lacks the libraries that libselinux.a needs. pkg-config knows them.
 */
#include "base/file.h"
#include "base/process.h"
#include "build/package/inputs.h"
#include "build/recorder/recorder.h"

#include <string.h>

const char *needs_find_library(struct region *region, const struct words *args, const char *name)
{
	const char *file = *name == ':' ? name + 1 : region_printf(region, "lib%s.a", name);

	VEC_EACH (arg, args) {
		const char *folder = text_after(*arg, "-L");

		if (folder && file_is_regular(path_join(region, folder, file)))
			return path_join(region, folder, file);
	}
	return nullptr;
}

/* The command's output, or null if it fails. */
static const char *ask(struct region *region, const struct words *command)
{
	return process_output(region, &(struct diag){}, NOWHERE, "",
	                      &(struct process){ .argv = *command });
}

/* NAME, for -lNAME or a path to libNAME.a, unless it is a part of libc. */
static const char *library_name(struct region *region, const char *word)
{
	const char *name = text_after(word, "-l"), *file = text_after(path_base(word), "lib");

	if (!name && *word == '/' && file && text_ends_with(file, ".a"))
		name = region_copy(region, file, strlen(file) - strlen(".a"));
	return name && *name && !input_is_part_of_libc(name) ? name : nullptr;
}

static bool has_archive(const struct recorder *recorder, const struct words *args, const char *name)
{
	struct region *region = recorder->region;
	struct words question = {};

	if (input_is_part_of_libc(name) || needs_find_library(region, args, name))
		return true;
	words_add(region, &question, region_printf(region, "-print-file-name=lib%s.a", name));
	question = recorder_command(recorder, &question);
	const char *path = ask(region, &question);
	return path && *path == '/';
}

static struct words private_libraries(struct region *region, const char *name)
{
	const char *modules[] = { region_printf(region, "lib%s", name), name };

	for (size_t i = 0; i < COUNT_OF(modules); i++) {
		struct words command = {};

		WORDS_ADD(region, &command, "pkg-config", "--static", "--libs", "--", modules[i]);
		const char *text = ask(region, &command);
		if (text)
			return words_split(region, text);
	}
	return (struct words){};
}

struct words needs_of_link(const struct recorder *recorder, const struct words *command)
{
	struct region *region = recorder->region;
	struct words asked = {}, all = {}, needs = {};
	bool adds_library = false;

	VEC_EACH (word, command) {
		const char *name = library_name(region, *word);

		if (!name || words_contain(&asked, name))
			continue;
		words_add(region, &asked, name);
		struct words more = private_libraries(region, name);
		words_add_all(region, &all, &more);
	}
	struct words search = {};
	words_add_all(region, &search, command);
	words_add_all(region, &search, &all);
	/* The program may well do without one that is not installed as an archive. */
	VEC_EACH (word, &all) {
		const char *name = text_after(*word, "-l");

		if (name ? has_archive(recorder, &search, name)
		         : text_after(*word, "-L") != nullptr) {
			words_add(region, &needs, *word);
			adds_library |= name && !words_contain(&asked, name);
		}
	}
	return adds_library ? needs : (struct words){};
}
