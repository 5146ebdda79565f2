/* Finding the link that a program's name means. */
#include "package/lookup.h"

#include "base/file.h"
#include "config/nearest.h"
#include "package/inputs.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LISTED = 150 };

struct candidate {
	const struct link_source *source;
	const struct record_link *link;
	bool by_symlink; /* it counts only if no link has this name itself */
};

struct candidates {
	VEC(struct candidate) list;
};

static void add_candidate(struct arena *arena, struct packages *packages,
                          struct candidate candidate)
{
	const char *name = path_base(candidate.link->output);
	void **slot = map_slot(arena, &packages->by_name, name, strlen(name));

	if (!*slot)
		*slot = ARENA_NEW(arena, struct candidates);
	VEC_PUSH(arena, &((struct candidates *)*slot)->list, candidate);
}

/* CMake links a program that has a version as NAME-1.2, and makes NAME a symlink to it. */
static const struct record_link *without_version(struct arena *arena,
                                                 const struct record_link *link)
{
	for (const char *dash = path_base(link->output); (dash = strchr(dash, '-')); dash++) {
		struct record_link plain = *link;

		plain.output = arena_copy(arena, link->output, dash - link->output);
		if (path_same(plain.output, link->output))
			return arena_copy(arena, &plain, sizeof(plain));
	}
	return nullptr;
}

void lookup_index(struct arena *arena, struct packages *packages)
{
	VEC_EACH (source, &packages->sources) {
		VEC_EACH (link, &source->record.links) {
			const struct record_link *plain = without_version(arena, link);

			add_candidate(arena, packages, (struct candidate){ source, link, false });
			if (plain)
				add_candidate(arena, packages,
				              (struct candidate){ source, plain, true });
		}
	}
}

bool package_offers(const struct packages *packages, const struct config_program *program)
{
	return program->from || map_get(&packages->by_name, program->name);
}

/* The output's path from the top of the build: for a record, the folder that all outputs share. */
static const char *short_output(const struct link_source *source, const struct record_link *link)
{
	if (source->home) {
		const char *rest = text_after(link->output, source->home);
		const char *slash = rest && *rest ? strchr(rest + 1, '/') : nullptr;

		return slash ? slash + 1 : link->output;
	}
	const char *first = source->record.links.items[0].output;
	const char *last = source->record.links.items[source->record.links.count - 1].output;
	size_t shared = 0;
	for (size_t i = 0; first[i] && first[i] == last[i]; i++)
		if (first[i] == '/')
			shared = i + 1;
	return link->output + shared;
}

static bool is_test(struct arena *arena, const struct link_source *source,
                    const struct record_link *link)
{
	for (char *rest = arena_strdup(arena, short_output(source, link)); strchr(rest, '/');)
		if (input_is_test_folder(strsep(&rest, "/")))
			return true;
	return false;
}

static void note_programs(struct arena *arena, struct diag *diag, const struct link_source *source,
                          const char *subject, struct words *all)
{
	struct words names = {};

	VEC_EACH (link, &source->record.links)
		if (!is_test(arena, source, link))
			words_add(arena, &names, path_base(link->output));
	words_add_all(arena, all, &names);
	size_t more = names.count > MAX_LISTED ? names.count - MAX_LISTED : 0;
	names.count -= more;
	diag_note(diag, "%s links%s%s%s", subject, names.count ? ": " : " no program",
	          words_join(arena, &names, " "),
	          more ? arena_printf(arena, " and %zu more", more) : "");
	if (!names.count && source->home)
		diag_note(diag, "see what it did in %s/log", source->home);
}

/* chosen is the package that the config named, or null for all. */
static void note_choices(struct arena *arena, struct diag *diag, const struct packages *packages,
                         const struct link_source *chosen, const char *name)
{
	const char *package = "PACKAGE", *output = "OUTPUT";
	bool has_record = false;

	VEC_EACH (source, &packages->sources) {
		struct words names = {};

		if (chosen && source != chosen)
			continue;
		note_programs(arena, diag, source,
		              chosen ? "it" : arena_printf(arena, "package %s", source->name),
		              &names);
		has_record |= !source->home;
		const char *near = nearest_word(name, &names);
		if (near || chosen || packages->sources.count == 1)
			package = source->name;
		if (near)
			output = near;
	}
	if (packages->sources.count)
		diag_note(diag,
		          "to take one under this name: special %s from %s:%s\n"
		          "to add another name for one: ln %s %s",
		          name, package, output, strcmp(output, "OUTPUT") ? output : "PROG", name);
	if (has_record)
		diag_note(diag, RECORD_BLIND_SPOTS);
}

void package_note_candidates(struct arena *arena, struct diag *diag,
                             const struct packages *packages, const char *name)
{
	note_choices(arena, diag, packages, nullptr, name);
}

/* "sed" will do for sed-4.9 or sed.links, and so will the path on the package's line. */
static bool answers_to(const struct link_source *source, const char *name)
{
	const char *rest = text_after(source->name, name);

	if (rest && ((*rest && strchr("-_", *rest) && isdigit((unsigned char)rest[1])) ||
	             (*rest == '.' && !source->home)))
		return true;
	return strchr(name, '/') && text_ends_with(source->path, name);
}

static const struct link_source *find_source(struct arena *arena, struct diag *diag,
                                             const struct packages *packages, const char *name,
                                             struct place place)
{
	const struct link_source *found = nullptr;
	struct words names = {};
	size_t matches = 0;

	VEC_EACH (source, &packages->sources) {
		if (strcmp(source->name, name) == 0)
			return source;
		if (answers_to(source, name)) {
			found = source;
			matches++;
		}
		words_add(arena, &names, source->name);
	}
	if (matches == 1)
		return found;
	diag_error(diag, place, matches ? "'%s' could be more than one package" : "no package '%s'",
	           name);
	if (names.count)
		diag_note(diag, "the packages are: %s", words_join(arena, &names, " "));
	else
		diag_note(diag, "the config has no package or links line");
	return nullptr;
}

/* A name, or the end of a path; "./" leads a path from the top of the build. */
static bool is_output(const struct candidate *candidate, const char *output)
{
	const char *whole = candidate->link->output, *from_top = text_after(output, "./");

	if (from_top)
		return strcmp(short_output(candidate->source, candidate->link), from_top) == 0;
	if (!text_ends_with(whole, output))
		return false;
	size_t start = strlen(whole) - strlen(output);
	return start == 0 || whole[start - 1] == '/';
}

static struct candidates select_links(struct arena *arena, const struct packages *packages,
                                      const struct link_source *source, const char *output)
{
	const struct candidates *named = map_get(&packages->by_name, path_base(output));
	struct candidates programs = {}, lesser = {};

	if (!named)
		return programs;
	VEC_EACH (candidate, &named->list) {
		if ((source && candidate->source != source) || !is_output(candidate, output))
			continue;
		struct candidates *kind =
			candidate->by_symlink || is_test(arena, candidate->source, candidate->link)
				? &lesser
				: &programs;
		VEC_PUSH(arena, &kind->list, *candidate);
	}
	return programs.list.count ? programs : lesser;
}

static void report_ambiguity(struct arena *arena, struct diag *diag, struct place place,
                             const char *name, const struct candidates *candidates)
{
	diag_error(diag, place, "'%s' is ambiguous: %zu links could be meant; choose one with",
	           name, candidates->list.count);
	VEC_EACH (candidate, &candidates->list) {
		const char *output = short_output(candidate->source, candidate->link);
		const char *from = arena_printf(arena, "%s:%s%s", candidate->source->name,
		                                strchr(output, '/') ? "" : "./", output);

		diag_note(diag, "special %s from %s", name, from);
	}
}

const struct package_link *package_find(struct arena *arena, struct diag *diag,
                                        const struct packages *packages,
                                        const struct config_program *program)
{
	struct place place = program->from ? program->from_place : program->place;
	const struct link_source *source = nullptr;
	const char *output = program->name;

	if (program->from) {
		char *rest = arena_strdup(arena, program->from);

		if (!(source = find_source(arena, diag, packages, strsep(&rest, ":"), place)))
			return nullptr;
		output = rest && *rest ? rest : output;
	}
	struct candidates found = select_links(arena, packages, source, output);
	if (found.list.count > 1) {
		report_ambiguity(arena, diag, place, program->name, &found);
		return nullptr;
	}
	if (!found.list.count) {
		diag_error(diag, place, "no program '%s' in %s%s", output,
		           source ? "package " : "any package", source ? source->name : "");
		note_choices(arena, diag, packages, source, program->name);
		return nullptr;
	}
	const struct candidate *chosen = &found.list.items[0];
	if (chosen->source->home && chosen->link->digest) {
		diag_error(diag, place, "package %s changes '%s' after linking it",
		           chosen->source->name, short_output(chosen->source, chosen->link));
		diag_note(diag, "the crunched program is made from its objects, and would lack "
		                "that change");
		return nullptr;
	}
	struct package_link link = { chosen->source->place, chosen->source->name,
		                     chosen->link->folder, chosen->link->driver,
		                     chosen->link->args };
	return arena_copy(arena, &link, sizeof(link));
}
