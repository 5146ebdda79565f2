/* Finding the link that a program's name means. */
#include "build/package/lookup.h"

#include "base/file.h"
#include "build/package/inputs.h"
#include "config/nearest.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LISTED = 150 };

struct link_candidate {
	const struct link_source *source;
	const struct link_line *link;
	bool by_symlink; /* it counts only if no link has this name itself */
};

struct link_candidates {
	VEC(struct link_candidate) list;
};

static void add_candidate(struct region *region, struct packages *packages,
                          struct link_candidate candidate)
{
	const char *name = path_base(candidate.link->output);
	void **slot = map_slot(region, &packages->by_name, name, strlen(name));

	if (!*slot)
		*slot = REGION_NEW(region, struct link_candidates);
	VEC_PUSH(region, &((struct link_candidates *)*slot)->list, candidate);
}

/* CMake links a program that has a version as NAME-1.2, and makes NAME a symlink to it. */
static const struct link_line *without_version(struct region *region, const struct link_line *link)
{
	for (const char *dash = path_base(link->output); (dash = strchr(dash, '-')); dash++) {
		struct link_line plain = *link;

		plain.output = region_copy(region, link->output, dash - link->output);
		if (path_same(plain.output, link->output))
			return region_copy(region, &plain, sizeof(plain));
	}
	return nullptr;
}

void lookup_index(struct region *region, struct packages *packages)
{
	VEC_EACH (source, &packages->sources) {
		VEC_EACH (link, &source->record.links) {
			const struct link_line *plain = without_version(region, link);

			add_candidate(region, packages,
			              (struct link_candidate){ source, link, false });
			if (plain)
				add_candidate(region, packages,
				              (struct link_candidate){ source, plain, true });
		}
	}
}

bool package_offers(const struct packages *packages, const struct config_program *program)
{
	return program->from || map_get(&packages->by_name, program->name);
}

/* The output's path from the top of the build: for a record, the folder that all outputs share. */
static const char *short_output(const struct link_source *source, const struct link_line *link)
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

static bool is_test(struct region *region, const struct link_source *source,
                    const struct link_line *link)
{
	for (char *rest = region_strdup(region, short_output(source, link)); strchr(rest, '/');)
		if (input_is_test_folder(strsep(&rest, "/")))
			return true;
	return false;
}

static void note_programs(struct region *region, struct diag *diag,
                          const struct link_source *source, const char *subject, struct words *all)
{
	struct words names = {};

	VEC_EACH (link, &source->record.links)
		if (!is_test(region, source, link))
			words_add(region, &names, path_base(link->output));
	words_add_all(region, all, &names);
	size_t more = names.count > MAX_LISTED ? names.count - MAX_LISTED : 0;
	names.count -= more;
	diag_note(diag, "%s links%s%s%s", subject, names.count ? ": " : " no program",
	          words_join(region, &names, " "),
	          more ? region_printf(region, " and %zu more", more) : "");
	if (!names.count && source->home)
		diag_note(diag, "see what it did in %s/log", source->home);
}

/* chosen is the package that the config named, or null for all. */
static void note_choices(struct region *region, struct diag *diag, const struct packages *packages,
                         const struct link_source *chosen, const char *name)
{
	const char *package = "PACKAGE", *output = "OUTPUT";
	bool has_record = false;

	VEC_EACH (source, &packages->sources) {
		struct words names = {};

		if (chosen && source != chosen)
			continue;
		note_programs(region, diag, source,
		              chosen ? "it" : region_printf(region, "package %s", source->name),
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

void package_note_candidates(struct region *region, struct diag *diag,
                             const struct packages *packages, const char *name)
{
	note_choices(region, diag, packages, nullptr, name);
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

static const struct link_source *find_source(struct region *region, struct diag *diag,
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
		words_add(region, &names, source->name);
	}
	if (matches == 1)
		return found;
	diag_error(diag, place, matches ? "'%s' could be more than one package" : "no package '%s'",
	           name);
	if (names.count)
		diag_note(diag, "the packages are: %s", words_join(region, &names, " "));
	else
		diag_note(diag, "the config has no package or links line");
	return nullptr;
}

/* A name, or the end of a path; "./" leads a path from the top of the build. */
static bool is_output(const struct link_candidate *candidate, const char *output)
{
	const char *whole = candidate->link->output, *from_top = text_after(output, "./");

	if (from_top)
		return strcmp(short_output(candidate->source, candidate->link), from_top) == 0;
	if (!text_ends_with(whole, output))
		return false;
	size_t start = strlen(whole) - strlen(output);
	return start == 0 || whole[start - 1] == '/';
}

static struct link_candidates select_links(struct region *region, const struct packages *packages,
                                           const struct link_source *source, const char *output)
{
	const struct link_candidates *named = map_get(&packages->by_name, path_base(output));
	struct link_candidates programs = {}, lesser = {};

	if (!named)
		return programs;
	VEC_EACH (candidate, &named->list) {
		if ((source && candidate->source != source) || !is_output(candidate, output))
			continue;
		struct link_candidates *kind =
			candidate->by_symlink || is_test(region, candidate->source, candidate->link)
				? &lesser
				: &programs;
		VEC_PUSH(region, &kind->list, *candidate);
	}
	return programs.list.count ? programs : lesser;
}

static void report_ambiguity(struct region *region, struct diag *diag, struct place place,
                             const char *name, const struct link_candidates *candidates)
{
	diag_error(diag, place, "'%s' is ambiguous: %zu links could be meant; choose one with",
	           name, candidates->list.count);
	VEC_EACH (candidate, &candidates->list) {
		const char *output = short_output(candidate->source, candidate->link);
		const char *from = region_printf(region, "%s:%s%s", candidate->source->name,
		                                 strchr(output, '/') ? "" : "./", output);

		diag_note(diag, "special %s from %s", name, from);
	}
}

const struct link_line *package_find(struct region *region, struct diag *diag,
                                     const struct packages *packages,
                                     const struct config_program *program)
{
	struct place place = program->from ? program->from_place : program->place;
	const struct link_source *source = nullptr;
	const char *output = program->name;

	if (program->from) {
		char *rest = region_strdup(region, program->from);

		if (!(source = find_source(region, diag, packages, strsep(&rest, ":"), place)))
			return nullptr;
		output = rest && *rest ? rest : output;
	}
	struct link_candidates found = select_links(region, packages, source, output);
	if (found.list.count > 1) {
		report_ambiguity(region, diag, place, program->name, &found);
		return nullptr;
	}
	if (!found.list.count) {
		diag_error(diag, place, "no program '%s' in %s%s", output,
		           source ? "package " : "any package", source ? source->name : "");
		note_choices(region, diag, packages, source, program->name);
		return nullptr;
	}
	const struct link_candidate *chosen = &found.list.items[0];
	if (chosen->source->home && chosen->link->digest) {
		diag_error(diag, place, "package %s changes '%s' after linking it",
		           chosen->source->name, short_output(chosen->source, chosen->link));
		diag_note(diag, "the crunched program is made from its objects, and would lack "
		                "that change");
		return nullptr;
	}
	struct link_line *line = region_copy(region, chosen->link, sizeof(*line));
	line->package = chosen->source->name;
	return line;
}
