/* What a package offers to those after it: its static libraries and their headers. */
#include "base/file.h"
#include "package/build.h"
#include "package/inputs.h"
#include "package/notes.h"

#include <fts.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Everything under the folder but tests, in order. */
static struct words list_files(struct arena *arena, const char *folder)
{
	FTS *walk = fts_open((char *[]){ (char *)folder, nullptr }, FTS_PHYSICAL | FTS_NOCHDIR,
	                     by_name);
	struct words paths = {};

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && input_is_test_folder(entry->fts_name))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info != FTS_DP)
			words_add(arena, &paths, arena_strdup(arena, entry->fts_path));
	}
	if (walk)
		fts_close(walk);
	return paths;
}

/* A private library of such a name would hide a part of libc from later packages. */
static bool is_library(struct arena *arena, const char *path)
{
	const char *name = text_after(path_base(path), "lib");

	return name && text_ends_with(name, ".a") &&
	       !input_is_part_of_libc(arena_copy(arena, name, strlen(name) - strlen(".a")));
}

static struct words built_libraries(const struct build *build)
{
	struct arena *arena = build->builder->arena;
	bool apart = file_is_folder(build_path(build, "build"));
	struct words files = list_files(arena, build_path(build, apart ? "build" : "tree"));
	struct words libraries = {};

	VEC_EACH (path, &files)
		if (is_library(arena, *path))
			words_add(arena, &libraries, *path);
	return libraries;
}

bool exports_has_library(const struct build *build)
{
	return build->may_export && built_libraries(build).count;
}

static void add_folder(struct arena *arena, struct words *notes, enum export_tag tag,
                       const char *folder)
{
	if (file_is_folder(folder) &&
	    !words_contain(notes, arena_printf(arena, "%c%s", tag, folder)))
		notes_add(arena, notes, tag, folder);
}

/* pkg-config has one sysroot for all, so each file is made to name the stage itself. */
static bool relocate_pkgconfig(const struct build *build, const char *path)
{
	struct arena *arena = build->builder->arena;
	const char *stage = build_path(build, "stage");
	char *rest = file_read(arena, path, SIZE_MAX, nullptr);
	struct words lines = {};
	VEC(char) escaped = {};

	for (const char *at = stage; *at; at++) {
		if (strchr(" \t\\'\"#", *at))
			VEC_PUSH(arena, &escaped, '\\');
		VEC_PUSH(arena, &escaped, *at);
	}
	while (rest) {
		const char *line = strsep(&rest, "\n"), *value = line + strcspn(line, "=: ");

		if (text_after(value++, "=/") &&
		    file_is_folder(arena_printf(arena, "%s%s", stage, value)))
			line = arena_printf(arena, "%.*s%s%s", (int)(value - line), line,
			                    escaped.items, value);
		words_add(arena, &lines, line);
	}
	const char *text = words_join(arena, &lines, "\n");
	return file_write(arena, build->builder->diag, path, text, strlen(text), 0666);
}

static bool note_installed(const struct build *build, struct words *notes)
{
	struct arena *arena = build->builder->arena;
	const char *stage = build_path(build, "stage");
	struct words files = list_files(arena, stage);

	VEC_EACH (path, &files) {
		const char *folder = path_folder(arena, *path), *name = *path + strlen(stage);

		if (text_ends_with(name, "/include") &&
		    !strstr(folder + strlen(stage), "/include")) {
			add_folder(arena, notes, EXPORT_HEADERS, *path);
			add_folder(arena, notes, EXPORT_PREFIX, folder);
		} else if (text_ends_with(name, ".la") || input_is_shared(name)) {
			unlink(*path);
		} else if (text_ends_with(name, ".pc")) {
			add_folder(arena, notes, EXPORT_PKGCONFIG, folder);
			if (!relocate_pkgconfig(build, *path))
				return false;
		} else if (text_ends_with(name, ".a")) {
			add_folder(arena, notes, EXPORT_LIBRARIES, folder);
		}
		if (text_ends_with(name, ".a") || text_ends_with(name, ".h"))
			notes_add(arena, notes, EXPORT_FILE, name);
	}
	return true;
}

static bool note_built(const struct build *build, struct words *notes)
{
	struct arena *arena = build->builder->arena;
	struct diag *diag = build->builder->diag;
	const char *folder = build_path(build, "stage/lib"), *tree = build_path(build, "tree");
	struct words libraries = built_libraries(build);

	if (!file_make_folders(arena, diag, folder))
		return false;
	add_folder(arena, notes, EXPORT_LIBRARIES, folder);
	add_folder(arena, notes, EXPORT_HEADERS, build_path(build, "tree/include"));
	add_folder(arena, notes, EXPORT_HEADERS, build_path(build, "build/include"));
	add_folder(arena, notes, EXPORT_PREFIX, tree);
	add_folder(arena, notes, EXPORT_PRIVATE_HEADERS, tree);
	add_folder(arena, notes, EXPORT_PRIVATE_HEADERS, build_path(build, "tree/src"));
	VEC_EACH (library, &libraries) {
		const char *beside = path_folder(arena, *library);

		if (!file_symlink(diag, *library, path_join(arena, folder, path_base(*library))))
			return false;
		if (strcmp(path_base(beside), ".libs") == 0)
			beside = path_folder(arena, beside);
		add_folder(arena, notes, EXPORT_PRIVATE_HEADERS, beside);
		notes_add(arena, notes, EXPORT_FILE, path_base(*library));
	}
	return true;
}

bool exports_write(const struct build *build, bool installed)
{
	struct arena *arena = build->builder->arena;
	struct words notes = {};

	if (installed && !note_installed(build, &notes))
		return false;
	if (!notes_select(arena, &notes, EXPORT_LIBRARIES).count && exports_has_library(build) &&
	    !note_built(build, &notes))
		return false;
	return notes_write(arena, build->builder->diag, build_path(build, "exports"), &notes);
}
