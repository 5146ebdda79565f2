/* A stamp file is NUL-terminated strings: the key's digest, then each subject and its state. */
#include "base/stamp.h"

#include "base/file.h"
#include "base/process.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static const char *hexadecimal(struct region *region, uint64_t hash)
{
	char *text = region_alloc(region, 2 * sizeof(hash) + 1, 1);

	/* A rebuild that has nothing to do would spend a tenth of its time in printf. */
	for (size_t i = 0; i < 2 * sizeof(hash); i++, hash >>= 4)
		text[i] = "0123456789abcdef"[hash & 15];
	return text;
}

/* The inode and ctime catch edits that restore the size and mtime. */
const char *stamp_state_of(struct region *region, const struct stat *status)
{
	const int64_t facts[] = { status->st_ino,         status->st_size,
		                  status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
		                  status->st_ctim.tv_sec, status->st_ctim.tv_nsec };

	return hexadecimal(region, XXH3_64bits(facts, sizeof(facts)));
}

const char *stamp_state(struct region *region, const char *subject)
{
	struct stat status;

	if (*subject == '$') {
		const char *value = getenv(subject + 1);

		return value ? hexadecimal(region, XXH3_64bits(value, strlen(value))) : "";
	}
	const char *path = *subject == '!' ? process_find(region, subject + 1) : subject;
	return path && stat(path, &status) == 0 ? stamp_state_of(region, &status) : "";
}

void stamp_add_entry(struct region *region, struct stamp *stamp, struct stamp_entry entry)
{
	if (map_number(region, &stamp->seen, entry.subject, strlen(entry.subject)) <
	    stamp->entries.count)
		return;
	entry.state = entry.state ? entry.state : stamp_state(region, entry.subject);
	VEC_PUSH(region, &stamp->entries, entry);
}

void stamp_add(struct region *region, struct stamp *stamp, const char *path)
{
	stamp_add_entry(region, stamp,
	                (struct stamp_entry){
				.subject = region_strdup(region, path_absolute(region, path)) });
}

static void add_named(struct region *region, struct stamp *stamp, char kind, const char *name)
{
	stamp_add_entry(
		region, stamp,
		(struct stamp_entry){ .subject = region_printf(region, "%c%s", kind, name) });
}

void stamp_add_command(struct region *region, struct stamp *stamp, const struct words *command)
{
	VEC_EACH (word, command) {
		if (**word == '-' || !process_find(region, *word))
			continue;
		if (strchr(*word, '/'))
			stamp_add(region, stamp, *word);
		else
			add_named(region, stamp, '!', *word);
	}
}

bool stamp_ignores(const char *variable)
{
	return TEXT_IS(variable, "PATH", "PWD", "OLDPWD", "_", "SHLVL", "TMPDIR", "TMP", "TEMP",
	               "TEMPDIR", "MAKE", "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "LANG", "LANGUAGE",
	               "TERM", "COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "GCC_COLORS",
	               "GCC_URLS", "TERM_URLS", "ASAN_OPTIONS", "LD_PRELOAD") ||
	       text_after(variable, "LC_") || text_after(variable, "CRUNCH_");
}

static void add_variable(struct region *region, struct stamp *stamp, const char *name)
{
	if (!stamp_ignores(name))
		add_named(region, stamp, '$', name);
}

static void add_script_variables(struct region *region, struct stamp *stamp, const char *path)
{
	enum { MAX_SCRIPT_SIZE = 1 << 20 };

	for (const char *at = file_read(region, path, MAX_SCRIPT_SIZE, nullptr);
	     at && (at = strchr(at, '$'));) {
		at += 1 + (at[1] == '{');
		size_t length = strspn(
			at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
		if (length)
			add_variable(region, stamp, region_copy(region, at, length));
	}
}

/* What the kernel makes up changes all the time, and decides nothing. */
static bool is_volatile(const char *path)
{
	return path_is_under(path, "/proc") || path_is_under(path, "/sys") ||
	       (path_is_under(path, "/dev") && !path_is_under(path, "/dev/shm"));
}

static void add_path(struct region *region, struct stamp *stamp, const char *note,
                     struct timespec started)
{
	const char *path = note + 1;
	struct stat status;

	if (stat(path, &status) != 0) {
		/* What was found and is gone was temporary. One absent folder stands for all under
		 * it. */
		if (*note != TRACE_MISSING)
			return;
		for (const char *up; stat(up = path_folder(region, path), &status) != 0 && up[1];)
			path = up;
		stamp_add_entry(region, stamp, (struct stamp_entry){ path, "" });
	} else if (S_ISREG(status.st_mode) || (S_ISDIR(status.st_mode) && *note == TRACE_LISTED)) {
		bool changed = S_ISREG(status.st_mode) &&
		               file_is_newer(&(struct stat){ .st_mtim = status.st_ctim },
		                             &(struct stat){ .st_mtim = started });

		stamp_add_entry(
			region, stamp,
			(struct stamp_entry){ path, changed ? "changed"
		                                            : stamp_state_of(region, &status) });
	}
}

static struct map search_folders(struct region *region)
{
	const char *search = getenv("PATH");
	struct map folders = {};

	for (char *rest = region_strdup(region, search ? search : ""), *folder;
	     (folder = strsep(&rest, ":"));)
		map_put(region, &folders, path_folder(region, path_join(region, folder, "name")),
		        folder);
	return folders;
}

void stamp_add_trace(struct region *region, struct stamp *stamp, const struct trace *trace,
                     const char *skipped)
{
	struct map written = {}, searched = search_folders(region);

	VEC_EACH (note, &trace->notes)
		if (**note == TRACE_WRITTEN)
			map_put(region, &written, *note + 1, *note);
	VEC_EACH (note, &trace->notes) {
		const char *text = *note + 1;

		if (**note == TRACE_VARIABLE_READ)
			add_variable(region, stamp, text);
		if (**note == TRACE_VARIABLE_READ || *text != '/' || map_get(&written, text) ||
		    is_volatile(text) ||
		    (skipped && (path_is_under(text, skipped) || path_is_under(skipped, text))))
			continue;
		if (**note == TRACE_SCRIPT)
			add_script_variables(region, stamp, text);
		/* Another PATH may lead to the same programs, and the same PATH to others. */
		bool is_searched = map_get(&searched, path_folder(region, text));
		if (is_searched && *path_base(text))
			add_named(region, stamp, '!', path_base(text));
		add_path(region, stamp, *note, trace->started);
	}
}

const char *stamp_digest(struct region *region, const struct words *words)
{
	XXH3_state_t *state = XXH3_createState();

	XXH3_128bits_reset(state);
	VEC_EACH (word, words)
		XXH3_128bits_update(state, *word, strlen(*word) + 1);
	XXH128_hash_t hash = XXH3_128bits_digest(state);
	XXH3_freeState(state);
	return region_printf(region, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

bool stamp_write(struct region *region, struct diag *diag, const struct stamp *stamp,
                 const char *path, const struct words *key)
{
	struct output output;

	if (!output_open(region, diag, &output, path, 0666))
		return false;
	fprintf(output.stream, "%s%c", stamp_digest(region, key), 0);
	VEC_EACH (entry, &stamp->entries)
		fprintf(output.stream, "%s%c%s%c", entry->subject, 0, entry->state, 0);
	return output_commit(diag, &output);
}

/* Reads the entry after the string at *at, if the text that ends at end has another. */
static bool next_entry(const char **at, const char *end, struct stamp_entry *entry)
{
	entry->subject = *at + strlen(*at) + 1;
	if (entry->subject >= end)
		return false;
	const char *state = entry->subject + strlen(entry->subject) + 1;
	entry->state = state < end ? state : "cut short";
	*at = state < end ? state : end;
	return true;
}

void stamp_include(struct region *region, struct stamp *stamp, const char *path)
{
	size_t size;
	const char *text = file_read(region, path, SIZE_MAX, &size), *at = text;

	for (struct stamp_entry entry; text && next_entry(&at, text + size, &entry);)
		stamp_add_entry(region, stamp, entry);
}

bool stamp_is_fresh_among(struct region *region, struct map *known, const char *path,
                          const struct words *key)
{
	size_t size;
	const char *text = file_read(region, path, SIZE_MAX, &size), *at = text;

	if (!text || strcmp(text, stamp_digest(region, key)) != 0)
		return false;
	for (struct stamp_entry entry; next_entry(&at, text + size, &entry);) {
		void *alone = nullptr,
		     **state = known ? map_slot(region, known, entry.subject, strlen(entry.subject))
		                     : &alone;

		if (!*state)
			*state = (void *)stamp_state(region, entry.subject);
		if (strcmp(*state, entry.state) != 0)
			return false;
	}
	return true;
}

bool stamp_is_fresh(struct region *region, const char *path, const struct words *key)
{
	return stamp_is_fresh_among(region, nullptr, path, key);
}
