/*
 * Incremental rebuilds that do not trust the package's makefile. The recorder knows what each
 * compile read, so the objects that an edit affects are removed, and make has only to notice that
 * they are gone. An edit with effects beyond that builds the package from scratch.
 */
#include "base/file.h"
#include "package/build.h"
#include "package/journal.h"
#include "package/notes.h"

#include <string.h>
#include <unistd.h>

enum { CONFIGURE_READ = 'r' };

/* Headers are read by thousands of compiles, but each is looked at once. */
static bool has_changed(struct arena *arena, struct map *states, const struct stamp_entry *read)
{
	void **state = map_slot(arena, states, read->subject, strlen(read->subject));

	if (!*state)
		*state = (void *)stamp_state(arena, read->subject);
	return strcmp(*state, read->state) != 0;
}

static bool is_stale(struct arena *arena, struct map *states, const struct journal_compile *compile)
{
	VEC_EACH (read, &compile->reads)
		if (has_changed(arena, states, read))
			return true;
	return false;
}

bool refresh_note_configured(const struct build *build)
{
	struct arena *arena = build->builder->arena;
	struct words names = tree_files_read(arena, &build->tree, build->home), notes = {};

	notes_add_all(arena, &notes, CONFIGURE_READ, &names);
	return notes_write(arena, build->builder->diag, build_path(build, "configure-read"),
	                   &notes);
}

/* Whether each edited file was read by compiles alone, if at all. */
static bool only_compiles_care(const struct build *build, const struct tree_changes *changes,
                               const struct journal *journal)
{
	struct arena *arena = build->builder->arena;
	struct words notes = notes_read(arena, build_path(build, "configure-read"));
	struct map seen = {}, compiled = {}, configured = {};

	VEC_EACH (note, &notes)
		map_put(arena, &configured, *note + 1, *note);
	VEC_EACH (compile, &journal->compiles) {
		VEC_EACH (read, &compile->reads) {
			if (map_get(&seen, read->subject))
				continue;
			map_put(arena, &seen, read->subject, read);
			map_put(arena, &compiled, path_real(arena, read->subject), read);
		}
	}
	VEC_EACH (edit, &changes->edits) {
		const char *path = path_join(arena, build_path(build, "tree"), edit->name);

		if (map_get(&configured, edit->name) ||
		    (edit->was_read && !map_get(&compiled, path)) ||
		    (build->system == SYSTEM_AUTOCONF && autotools_is_input(edit->name)))
			return false;
	}
	return true;
}

static void remove_target(const struct build *build, const char *target)
{
	struct arena *arena = build->builder->arena;
	const char *folder = path_real(arena, path_folder(arena, target));
	const char *name = path_base(target);

	if (!path_is_under(folder, build->home))
		return;
	unlink(target);
	/* To make, a libtool object is the .lo file that describes it. */
	if (text_ends_with(name, ".o"))
		unlink(arena_printf(arena, "%s/%s%.*s.lo", folder,
		                    strcmp(path_base(folder), ".libs") == 0 ? "../" : "",
		                    (int)strlen(name) - 2, name));
}

enum refresh refresh_before_make(struct build *build)
{
	struct arena *arena = build->builder->arena;
	struct journal journal = journal_read(arena, build->home);
	struct tree_changes changes = {};
	struct map states = {};

	if (!tree_update(arena, build->builder->diag, &build->tree, build->home, &changes))
		return REFRESH_FAILED;
	if (changes.reshaped || !only_compiles_care(build, &changes, &journal))
		return REFRESH_FROM_SCRATCH;
	VEC_EACH (compile, &journal.compiles)
		if (is_stale(arena, &states, compile))
			remove_target(build, compile->target);
	build->old_compiles = journal.compile_count;
	return REFRESH_DONE;
}

static bool save_links(const struct build *build, const struct journal *journal)
{
	struct arena *arena = build->builder->arena;
	struct diag *diag = build->builder->diag;
	const char *path = build_path(build, "links");
	struct record record = {};

	if (file_is_regular(path) && !record_read(arena, diag, build->place, path, &record))
		return false;
	/* In this record a digest stays only to mark a program that was changed after its link. */
	VEC_EACH (link, &journal->record.links) {
		VEC_PUSH(arena, &record.links, *link);
		if (!record_is_overtaken(arena, link))
			record.links.items[record.links.count - 1].digest = nullptr;
	}
	record_tidy(arena, &record);
	return record_write(arena, diag, path, &record) &&
	       journal_prune(arena, diag, build->home, &record);
}

/*
 * Forgets the files that the build itself changed or removed after compiling them, and stamps those
 * from outside. One of those that changed meanwhile is kept, so the next build compiles it again.
 */
static void settle(struct build *build, struct map *states, struct journal_compile *compile)
{
	struct arena *arena = build->builder->arena;
	size_t kept = 0;

	VEC_EACH (read, &compile->reads) {
		bool inside = path_is_under(read->subject, build->home);

		if (has_changed(arena, states, read)) {
			if (inside || !*(const char *)map_get(states, read->subject))
				continue;
			build->outdated = true;
		}
		if (!inside)
			stamp_add(arena, &build->sources, read->subject);
		compile->reads.items[kept++] = *read;
	}
	compile->reads.count = kept;
}

enum refresh refresh_after_make(struct build *build, bool succeeded)
{
	struct arena *arena = build->builder->arena;
	struct journal journal = journal_read(arena, build->home);
	struct map states = {};

	if (succeeded) {
		VEC_EACH (compile, &journal.compiles) {
			if (compile->position < build->old_compiles &&
			    is_stale(arena, &states, compile))
				return REFRESH_FROM_SCRATCH;
			settle(build, &states, compile);
		}
	}
	return save_links(build, &journal) &&
	                       journal_write(arena, build->builder->diag, build->home, &journal)
	               ? REFRESH_DONE
	               : REFRESH_FAILED;
}
