/*
 * Incremental rebuilds that do not trust the package's makefile. The recorder knows what each
 * compile read, so the objects that an edit affects are removed, and make has only to notice that
 * they are gone. An edit with effects beyond that builds the package from scratch.
 */
#include "base/file.h"
#include "build/package/build.h"
#include "build/package/journal.h"
#include "build/package/notes.h"

#include <string.h>
#include <unistd.h>

enum { CONFIGURE_READ = 'r' };

/* Headers are read by thousands of compiles, but each is looked at once. */
static bool has_changed(struct region *region, struct map *states, const struct stamp_entry *read)
{
	void **state = map_slot(region, states, read->subject, strlen(read->subject));

	if (!*state)
		*state = (void *)stamp_state(region, read->subject);
	return strcmp(*state, read->state) != 0;
}

static bool is_stale(struct region *region, struct map *states,
                     const struct journal_compile *compile)
{
	VEC_EACH (read, &compile->reads)
		if (has_changed(region, states, read))
			return true;
	return false;
}

bool refresh_note_configured(const struct package_build *build)
{
	struct region *region = build->builder->region;
	struct words names = tree_files_read(region, &build->tree, build->home), notes = {};

	notes_add_all(region, &notes, CONFIGURE_READ, &names);
	return notes_write(region, build->builder->diag, build_path(build, "configure-read"),
	                   &notes);
}

/* Whether each edited file was read by compiles alone, if at all. */
static bool only_compiles_care(const struct package_build *build,
                               const struct tree_changes *changes, const struct journal *journal)
{
	struct region *region = build->builder->region;
	struct words notes = notes_read(region, build_path(build, "configure-read"));
	struct map seen = {}, compiled = {}, configured = {};

	VEC_EACH (note, &notes)
		map_put(region, &configured, *note + 1, *note);
	VEC_EACH (compile, &journal->compiles) {
		VEC_EACH (read, &compile->reads) {
			if (map_get(&seen, read->subject))
				continue;
			map_put(region, &seen, read->subject, read);
			map_put(region, &compiled, path_real(region, read->subject), read);
		}
	}
	VEC_EACH (edit, &changes->edits) {
		const char *path = path_join(region, build_path(build, "tree"), edit->name);

		if (map_get(&configured, edit->name) ||
		    (edit->was_read && !map_get(&compiled, path)) ||
		    (build->system == SYSTEM_AUTOCONF && autotools_is_input(edit->name)))
			return false;
	}
	return true;
}

static void remove_target(const struct package_build *build, const char *target)
{
	struct region *region = build->builder->region;
	const char *folder = path_real(region, path_folder(region, target));
	const char *name = path_base(target);

	if (!path_is_under(folder, build->home))
		return;
	unlink(target);
	/* To make, a libtool object is the .lo file that describes it. */
	if (text_ends_with(name, ".o"))
		unlink(region_printf(region, "%s/%s%.*s.lo", folder,
		                     strcmp(path_base(folder), ".libs") == 0 ? "../" : "",
		                     (int)strlen(name) - 2, name));
}

enum refresh refresh_before_make(struct package_build *build)
{
	struct region *region = build->builder->region;
	struct journal journal = journal_read(region, build->home);
	struct tree_changes changes = {};
	struct map states = {};

	if (!tree_update(region, build->builder->diag, &build->tree, build->home, &changes))
		return REFRESH_FAILED;
	if (changes.reshaped || !only_compiles_care(build, &changes, &journal))
		return REFRESH_FROM_SCRATCH;
	VEC_EACH (compile, &journal.compiles)
		if (is_stale(region, &states, compile))
			remove_target(build, compile->target);
	build->old_compiles = journal.compile_count;
	return REFRESH_DONE;
}

static bool save_links(const struct package_build *build, const struct journal *journal)
{
	struct region *region = build->builder->region;
	struct diag *diag = build->builder->diag;
	const char *path = build_path(build, "links");
	struct record record = {};

	if (file_is_regular(path) && !record_read(region, diag, build->place, path, &record))
		return false;
	/* In this record a digest stays only to mark a program that was changed after its link. */
	VEC_EACH (link, &journal->record.links) {
		VEC_PUSH(region, &record.links, *link);
		if (!record_is_overtaken(region, link))
			record.links.items[record.links.count - 1].digest = nullptr;
	}
	record_tidy(region, &record);
	return record_write(region, diag, path, &record) &&
	       journal_prune(region, diag, build->home, &record);
}

/*
 * Forgets the files that the build itself changed or removed after compiling them, and stamps those
 * from outside. One of those that changed meanwhile is kept, so the next build compiles it again.
 */
static void settle(struct package_build *build, struct map *states, struct journal_compile *compile)
{
	struct region *region = build->builder->region;
	size_t kept = 0;

	VEC_EACH (read, &compile->reads) {
		bool inside = path_is_under(read->subject, build->home);

		if (has_changed(region, states, read)) {
			if (inside || !*(const char *)map_get(states, read->subject))
				continue;
			build->outdated = true;
		}
		if (!inside)
			stamp_add(region, &build->sources, read->subject);
		compile->reads.items[kept++] = *read;
	}
	compile->reads.count = kept;
}

enum refresh refresh_after_make(struct package_build *build, bool succeeded)
{
	struct region *region = build->builder->region;
	struct journal journal = journal_read(region, build->home);
	struct map states = {};

	if (succeeded) {
		VEC_EACH (compile, &journal.compiles) {
			if (compile->position < build->old_compiles &&
			    is_stale(region, &states, compile))
				return REFRESH_FROM_SCRATCH;
			settle(build, &states, compile);
		}
	}
	return save_links(build, &journal) &&
	                       journal_write(region, build->builder->diag, build->home, &journal)
	               ? REFRESH_DONE
	               : REFRESH_FAILED;
}
