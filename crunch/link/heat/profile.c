#include "link/heat/profile.h"

#include "base/file.h"

#include <bsd/stdlib.h>
#include <bsd/vis.h>
#include <limits.h>
#include <string.h>
#include <xxhash.h>

#define BLANKS " \t\r"

enum { FORMAT_VERSION = 1, MAX_SIZE = 256 << 20, MAX_FIELDS = 4 };

static const char *one_word(struct region *region, const char *text)
{
	char *word = region_alloc(region, strlen(text) + 1, 4);

	strvis(word, text, VIS_OCTAL | VIS_WHITE);
	return word;
}

const char *profile_key(struct region *region, const struct piece *piece)
{
	if (piece->mergeable && piece->bytes)
		return region_printf(region, "=%08x",
		                     (uint32_t)XXH3_64bits(piece->bytes, piece->size));
	const char *label = piece_label(piece);
	VEC_EACH (symbol, &piece->symbols)
		if ((*symbol)->global)
			return one_word(region, label);
	return one_word(region, region_printf(region, "%s:%s",
	                                      piece->object ? piece->object->source : "", label));
}

static size_t split(char *line, const char *fields[MAX_FIELDS])
{
	size_t count = 0;
	char *rest;

	for (char *field = strtok_r(line, BLANKS, &rest); field && count < MAX_FIELDS;
	     field = strtok_r(nullptr, BLANKS, &rest))
		fields[count++] = field;
	return count && fields[0][0] == '#' ? 0 : count;
}

static bool read_header(struct diag *diag, struct place place, const char **fields, size_t count)
{
	if (count != 3 || strcmp(fields[0], "crunchgen") != 0 || strcmp(fields[1], "profile") != 0)
		return diag_error(diag, place,
		                  "this is not a profile: it must start 'crunchgen profile %d'",
		                  FORMAT_VERSION);
	return strtonum(fields[2], 1, FORMAT_VERSION, nullptr) ||
	       diag_error(diag, place, "this crunchgen cannot read profiles of version %s",
	                  fields[2]);
}

static bool read_line(struct region *region, struct diag *diag, struct place place,
                      const char **fields, size_t count, struct profile *profile)
{
	if (count == 3 && strcmp(fields[0], "program") == 0) {
		char *name = region_strdup(region, fields[1]);
		unsigned runs = strtonum(fields[2], 1, INT_MAX, nullptr);

		if (!runs || strunvis(name, fields[1]) < 0 || !*name)
			return diag_error(diag, place,
			                  "expected 'program NAME RUNS', with at least one run");
		VEC_PUSH(region, &profile->programs,
		         (struct profile_program){ .name = name, .runs = runs });
		return true;
	}
	if (!profile->programs.count)
		return diag_error(diag, place, "expected 'program NAME RUNS'");
	struct profile_program *program = &profile->programs.items[profile->programs.count - 1];
	unsigned runs = count == 2 ? strtonum(fields[0], 1, program->runs, nullptr) : 0;
	if (!runs)
		return diag_error(diag, place, "expected 'RUNS NAME', with 1 to %u runs",
		                  program->runs);
	VEC_PUSH(region, &program->entries, (struct profile_entry){ fields[1], runs });
	return true;
}

struct profile *profile_parse(struct region *region, struct diag *diag, const char *path,
                              const char *text, size_t size)
{
	struct profile *profile = REGION_NEW(region, struct profile);
	struct place place = IN_FILE(path);
	char *rest = region_copy(region, text, size);
	bool started = false, ok = strlen(rest) == size ||
	                           diag_error(diag, place, "this is not a text file in UTF-8");

	rest += text_mark_length(rest);
	for (char *line; ok && (line = strsep(&rest, "\n"));) {
		const char *fields[MAX_FIELDS];
		size_t count = split(line, fields);

		place.line++;
		if (count)
			ok = started ? read_line(region, diag, place, fields, count, profile)
			             : read_header(diag, place, fields, count);
		started |= count > 0;
	}
	return ok && (started || read_header(diag, IN_FILE(path), nullptr, 0)) ? profile : nullptr;
}

struct profile *profile_read(struct region *region, struct diag *diag, struct place place,
                             const char *path)
{
	size_t size;
	const char *text = file_read(region, path, MAX_SIZE, &size);

	if (text)
		return profile_parse(region, diag, path, text, size);
	diag_error(diag, place, "cannot read the profile %s: %m", path);
	diag_note(diag, "'crunchgen profile' records one");
	return nullptr;
}

static int by_key(const void *a, const void *b)
{
	const struct profile_entry *x = a, *y = b;
	int order = strcmp(x->key, y->key);

	return order ? order : ORDER(y->runs, x->runs);
}

bool profile_write(struct region *region, struct diag *diag, const struct profile *profile,
                   const char *path)
{
	struct output output;
	/* An editor may have put blanks or comments before its first line. */
	bool is_earlier =
		file_starts_with(path, "crunchgen profile ") ||
		(file_is_regular(path) && profile_read(region, &(struct diag){}, NOWHERE, path));

	if (!output_may_replace(diag, path, "profile", is_earlier, nullptr) ||
	    !output_open(region, diag, &output, path, 0666))
		return false;
	fprintf(output.stream, "crunchgen profile %d\n", FORMAT_VERSION);
	VEC_EACH (program, &profile->programs) {
		fprintf(output.stream, "\nprogram %s %u\n", one_word(region, program->name),
		        program->runs);
		VEC_SORT(&program->entries, by_key);
		VEC_EACH (entry, &program->entries)
			if (entry == program->entries.items ||
			    strcmp(entry->key, entry[-1].key) != 0)
				fprintf(output.stream, "%u %s\n", entry->runs, entry->key);
	}
	return output_commit(diag, &output);
}
