#include "deploy/manifest/manifest.h"

#include "base/file.h"
#include "base/map.h"

#include <limits.h>
#include <string.h>

#define VERSION_RECORD "V1"

typedef VEC(char) byte_vector;

static void add_record(struct region *region, byte_vector *bytes, char tag, const char *text)
{
	size_t size = strlen(text) + 1;

	VEC_PUSH(region, bytes, tag);
	VEC_RESERVE(region, bytes, size);
	memcpy(bytes->items + bytes->count, text, size);
	bytes->count += size;
}

const char *manifest_encode(struct region *region, const struct manifest *manifest, size_t *size)
{
	byte_vector bytes = {};

	add_record(region, &bytes, VERSION_RECORD[0], &VERSION_RECORD[1]);
	add_record(region, &bytes, 'B', manifest->binary);
	VEC_EACH (name, &manifest->names) {
		add_record(region, &bytes, name->hidden ? 'H' : 'N',
		           path_join(region, name->folder, name->name));
		if (name->alias_of)
			add_record(region, &bytes, 'A', name->alias_of);
	}
	VEC_EACH (package, &manifest->packages)
		add_record(region, &bytes, 'P', *package);
	VEC_PUSH(region, &bytes, '\0');
	*size = bytes.count;
	return bytes.items;
}

static bool is_name(const char *text)
{
	return !TEXT_IS(text, "", ".", "..") && !strchr(text, '/') && strlen(text) <= NAME_MAX;
}

/* Returns what is wrong with an N or H record, or null after adding its name. */
static const char *take_name(struct region *region, struct manifest *manifest, struct map *seen,
                             const char *record)
{
	const char *path = record + 1, *name = path_base(path);
	const char *folder = path_clean(region, region_copy(region, path, name - path));

	if (!is_name(name) || !folder || path[0] == '/' || strlen(path) >= PATH_MAX)
		return "is not a name inside the install folder";
	if (map_get(seen, name))
		return "repeats a name";
	map_put(region, seen, name, name);
	VEC_PUSH(region, &manifest->names,
	         (struct manifest_name){ name, folder, record[0] == 'H', nullptr });
	return nullptr;
}

struct manifest *manifest_decode(struct region *region, struct diag *diag, const char *path,
                                 const char *bytes, size_t size)
{
	struct manifest *manifest = REGION_NEW(region, struct manifest);
	const char *record = region_copy(region, bytes, size), *end = record + size;
	struct map seen = {};

	if (record[0] != VERSION_RECORD[0]) {
		diag_error(diag, IN_FILE(path), "damaged manifest: it has no version");
		return nullptr;
	}
	if (strcmp(record, VERSION_RECORD) != 0) {
		diag_error(diag, IN_FILE(path),
		           "the manifest has version %.16s, and this crunchgen reads version %s",
		           record + 1, &VERSION_RECORD[1]);
		diag_note(diag, "use the crunchgen that built the binary, or build it again");
		return nullptr;
	}
	for (; record < end && *record; record += strlen(record) + 1) {
		const char *problem = nullptr;

		if (*record == 'N' || *record == 'H')
			problem = take_name(region, manifest, &seen, record);
		else if (*record == 'A' && manifest->names.count)
			manifest->names.items[manifest->names.count - 1].alias_of = record + 1;
		else if (*record == 'P')
			words_add(region, &manifest->packages, record + 1);
		else if (*record == 'B' && !is_name(manifest->binary = record + 1))
			problem = "is not a file's name";
		if (problem) {
			diag_error(diag, IN_FILE(path), "damaged manifest: '%.300s' %s", record + 1,
			           problem);
			return nullptr;
		}
	}
	if (record < end && manifest->binary)
		return manifest;
	diag_error(diag, IN_FILE(path), "damaged manifest: %s",
	           record < end ? "it does not name the binary" : "it is truncated");
	return nullptr;
}

struct manifest *manifest_read(struct region *region, struct diag *diag, const char *path)
{
	const char *problem;
	size_t size;
	const struct executable *executable = executable_open(region, path, &problem);

	if (!executable) {
		diag_error(diag, IN_FILE(path), "%s", problem);
		return nullptr;
	}
	const char *bytes = executable_section(executable, MANIFEST_SECTION, &size);
	if (!bytes) {
		diag_error(diag, IN_FILE(path), "not a crunched binary: it has no section %s",
		           MANIFEST_SECTION);
		diag_note(diag,
		          "crunchgen build writes that section; tools such as sstrip remove it");
		return nullptr;
	}
	struct manifest *manifest = manifest_decode(region, diag, path, bytes, size);
	if (manifest)
		manifest->executable = executable;
	return manifest;
}
