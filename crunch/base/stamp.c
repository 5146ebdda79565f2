/* A stamp file is NUL-terminated strings: the key's digest, then a path and its state for each. */
#include "base/stamp.h"

#include "base/file.h"
#include "base/process.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { STATE_SIZE = 17 };

static void describe(const char *path, char state[STATE_SIZE])
{
	struct stat status = {};

	/* The inode and ctime catch edits that restore the size and mtime. */
	if (stat(path, &status) != 0)
		status = (struct stat){};
	const int64_t facts[] = { status.st_ino,         status.st_size,
		                  status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
		                  status.st_ctim.tv_sec, status.st_ctim.tv_nsec };
	snprintf(state, STATE_SIZE, "%016" PRIx64, XXH3_64bits(facts, sizeof(facts)));
}

void stamp_add(struct arena *arena, struct stamp *stamp, const char *path)
{
	path = path_absolute(arena, path);
	void **seen = map_slot(arena, &stamp->seen, path, strlen(path));
	if (*seen)
		return;
	*seen = arena_alloc(arena, STATE_SIZE, 1);
	describe(path, *seen);
	WORDS_ADD(arena, &stamp->entries, arena_strdup(arena, path), *seen);
}

void stamp_add_command(struct arena *arena, struct stamp *stamp, const struct words *command)
{
	VEC_EACH (word, command) {
		const char *path = **word == '-' ? nullptr : process_find(arena, *word);

		if (path)
			stamp_add(arena, stamp, path);
	}
}

const char *stamp_digest(struct arena *arena, const struct words *words)
{
	XXH3_state_t *state = XXH3_createState();

	XXH3_128bits_reset(state);
	VEC_EACH (word, words)
		XXH3_128bits_update(state, *word, strlen(*word) + 1);
	XXH128_hash_t hash = XXH3_128bits_digest(state);
	XXH3_freeState(state);
	return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

bool stamp_write(struct arena *arena, struct diag *diag, const struct stamp *stamp,
                 const char *path, const struct words *key)
{
	struct output output;

	if (!output_open(arena, diag, &output, path, 0666))
		return false;
	fprintf(output.stream, "%s%c", stamp_digest(arena, key), 0);
	VEC_EACH (entry, &stamp->entries)
		fprintf(output.stream, "%s%c", *entry, 0);
	return output_commit(diag, &output);
}

bool stamp_is_fresh(struct arena *arena, const char *path, const struct words *key)
{
	size_t size;
	const char *text = file_read(arena, path, SIZE_MAX, &size);

	if (!text || strcmp(text, stamp_digest(arena, key)) != 0)
		return false;
	for (const char *at = text + strlen(text) + 1; at < text + size; at += strlen(at) + 1) {
		char state[STATE_SIZE];

		describe(at, state);
		at += strlen(at) + 1;
		if (at >= text + size || strcmp(at, state) != 0)
			return false;
	}
	return true;
}
