/* What a package offers to those after it: its static libraries and their headers. */
#include "base/file.h"
#include "build/package/build.h"
#include "build/package/inputs.h"
#include "build/package/notes.h"

#include <fts.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Everything under the folder but tests, in order. */
static struct words list_files(struct region *region, const char *folder)
{
	FTS *walk = fts_open((char *[]){ (char *)folder, nullptr }, FTS_PHYSICAL | FTS_NOCHDIR,
	                     by_name);
	struct words paths = {};

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && input_is_test_folder(entry->fts_name))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info != FTS_DP)
			words_add(region, &paths, region_strdup(region, entry->fts_path));
	}
	if (walk)
		fts_close(walk);
	return paths;
}

/* A private library of such a name would hide a part of libc from later packages. */
static bool is_library(struct region *region, const char *path)
{
	const char *name = text_after(path_base(path), "lib");

	return name && text_ends_with(name, ".a") &&
	       !input_is_part_of_libc(region_copy(region, name, strlen(name) - strlen(".a")));
}

static struct words built_libraries(const struct package_build *build)
{
	struct region *region = build->builder->region;
	bool apart = file_is_folder(build_path(build, "build"));
	struct words files = list_files(region, build_path(build, apart ? "build" : "tree"));
	struct words libraries = {};

	VEC_EACH (path, &files)
		if (is_library(region, *path))
			words_add(region, &libraries, *path);
	return libraries;
}

bool exports_has_library(const struct package_build *build)
{
	return build->may_export && built_libraries(build).count;
}

static void add_folder(struct region *region, struct words *notes, enum export_tag tag,
                       const char *folder)
{
	if (file_is_folder(folder) &&
	    !words_contain(notes, region_printf(region, "%c%s", tag, folder)))
		notes_add(region, notes, tag, folder);
}

/* pkg-config has one sysroot for all, so each file is made to name the stage itself. */
static bool relocate_pkgconfig(const struct package_build *build, const char *path)
{
	struct region *region = build->builder->region;
	const char *stage = build_path(build, "stage");
	char *rest = file_read(region, path, SIZE_MAX, nullptr);
	struct words lines = {};
	VEC(char) escaped = {};

	for (const char *at = stage; *at; at++) {
		if (strchr(" \t\\'\"#", *at))
			VEC_PUSH(region, &escaped, '\\');
		VEC_PUSH(region, &escaped, *at);
	}
	while (rest) {
		const char *line = strsep(&rest, "\n"), *value = line + strcspn(line, "=: ");

		if (text_after(value++, "=/") &&
		    file_is_folder(region_printf(region, "%s%s", stage, value)))
			line = region_printf(region, "%.*s%s%s", (int)(value - line), line,
			                     escaped.items, value);
		words_add(region, &lines, line);
	}
	const char *text = words_join(region, &lines, "\n");
	return file_write(region, build->builder->diag, path, text, strlen(text), 0666);
}

static bool note_installed(const struct package_build *build, struct words *notes)
{
	struct region *region = build->builder->region;
	const char *stage = build_path(build, "stage");
	struct words files = list_files(region, stage);

	VEC_EACH (path, &files) {
		const char *folder = path_folder(region, *path), *name = *path + strlen(stage);

		if (text_ends_with(name, "/include") &&
		    !strstr(folder + strlen(stage), "/include")) {
			add_folder(region, notes, EXPORT_HEADERS, *path);
			add_folder(region, notes, EXPORT_PREFIX, folder);
		} else if (text_ends_with(name, ".la") || input_is_shared(name)) {
			unlink(*path);
		} else if (text_ends_with(name, ".pc")) {
			add_folder(region, notes, EXPORT_PKGCONFIG, folder);
			if (!relocate_pkgconfig(build, *path))
				return false;
		} else if (text_ends_with(name, ".a")) {
			add_folder(region, notes, EXPORT_LIBRARIES, folder);
		}
		if (text_ends_with(name, ".a") || text_ends_with(name, ".h"))
			notes_add(region, notes, EXPORT_FILE, name);
	}
	return true;
}

static bool note_built(const struct package_build *build, struct words *notes)
{
	struct region *region = build->builder->region;
	struct diag *diag = build->builder->diag;
	const char *folder = build_path(build, "stage/lib"), *tree = build_path(build, "tree");
	struct words libraries = built_libraries(build);

	if (!file_make_folders(region, diag, folder))
		return false;
	add_folder(region, notes, EXPORT_LIBRARIES, folder);
	add_folder(region, notes, EXPORT_HEADERS, build_path(build, "tree/include"));
	add_folder(region, notes, EXPORT_HEADERS, build_path(build, "build/include"));
	add_folder(region, notes, EXPORT_PREFIX, tree);
	add_folder(region, notes, EXPORT_PRIVATE_HEADERS, tree);
	add_folder(region, notes, EXPORT_PRIVATE_HEADERS, build_path(build, "tree/src"));
	VEC_EACH (library, &libraries) {
		const char *beside = path_folder(region, *library);

		if (!file_symlink(diag, *library, path_join(region, folder, path_base(*library))))
			return false;
		if (strcmp(path_base(beside), ".libs") == 0)
			beside = path_folder(region, beside);
		add_folder(region, notes, EXPORT_PRIVATE_HEADERS, beside);
		notes_add(region, notes, EXPORT_FILE, path_base(*library));
	}
	return true;
}

bool exports_write(const struct package_build *build, bool installed)
{
	struct region *region = build->builder->region;
	struct words notes = {};

	if (installed && !note_installed(build, &notes))
		return false;
	if (!notes_select(region, &notes, EXPORT_LIBRARIES).count && exports_has_library(build) &&
	    !note_built(build, &notes))
		return false;
	return notes_write(region, build->builder->diag, build_path(build, "exports"), &notes);
}
