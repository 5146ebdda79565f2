#include "build/package/journal.h"

#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "build/package/digest.h"
#include "build/package/inputs.h"
#include "build/package/notes.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

bool journal_prepare(struct region *region, struct diag *diag, const char *home,
                     const struct words *settings)
{
	const char *recorder = path_of_helper(region, "recorder");

	if (!file_is_regular(recorder))
		return diag_error(diag, IN_FILE(recorder),
		                  "this part of crunchgen is missing; install it again");
	return file_make_folders(region, diag, path_join(region, home, "saved")) &&
	       file_symlink(diag, recorder, path_join(region, home, "recorder")) &&
	       notes_write(region, diag, path_join(region, home, "settings"), settings);
}

void journal_intercept(struct region *region, const char *home, struct process *process)
{
	process->preload = "recorder-preload.so";
	words_add(region, &process->environment,
	          region_printf(region, "%s=%s", RECORDER_VARIABLE, home));
}

static const char *find_renamed(struct region *region, const char *folder, const char *identity)
{
	DIR *entries = opendir(folder);
	const char *found = nullptr;

	for (struct dirent *entry; entries && !found && (entry = readdir(entries));) {
		const char *path = path_join(region, folder, entry->d_name);

		if (strcmp(identity_of_file(region, path), identity) == 0)
			found = path;
	}
	if (entries)
		closedir(entries);
	return found;
}

/* The name by which the program is known: builds rename theirs, and libtool hides them. */
static const char *final_output(struct region *region, const struct link_line *link,
                                const char *identity)
{
	const char *output = link->output, *renamed = nullptr;

	if (access(output, F_OK) != 0 &&
	    !(renamed = find_renamed(region, path_folder(region, output), identity)))
		renamed = find_renamed(region, link->folder, identity);
	output = renamed ? renamed : output;
	const char *folder = path_real(region, path_folder(region, output));
	const char *name = path_base(output);
	if (strcmp(path_base(folder), ".libs") == 0) {
		folder = path_folder(region, folder);
		name += text_after(name, "lt-") ? strlen("lt-") : 0;
	}
	return path_join(region, folder, name);
}

/* Each of these reads the entry at notes, and returns the note after it. */
static const char **read_link(struct region *region, const char **notes, struct record *record)
{
	struct link_line link = { .output = *notes + 1 };
	const char *identity = "", *input = "", *state = "";

	for (notes++; *notes && **notes != JOURNAL_LINK && **notes != JOURNAL_COMPILE; notes++) {
		const char *text = *notes + 1;

		switch (**notes) {
		case JOURNAL_IDENTITY:
			identity = text;
			break;
		case JOURNAL_PROGRAM:
			link.digest = digest_of_program(region, text);
			break;
		case JOURNAL_FOLDER:
			link.folder = text;
			break;
		case JOURNAL_DRIVER:
			words_add(region, &link.driver, text);
			break;
		case JOURNAL_ARG:
			words_add(region, &link.args,
			          input_prefer_static(region, link.folder, text));
			break;
		case JOURNAL_INPUT:
			input = text;
			break;
		case JOURNAL_STATE:
			state = text;
			break;
		case JOURNAL_COPY:
			if (link.args.count && strcmp(stamp_state(region, input), state) != 0)
				link.args.items[link.args.count - 1] = text;
			break;
		default:
			break;
		}
	}
	if (link.folder && link.driver.count && link.args.count) {
		link.output = final_output(region, &link, identity);
		VEC_PUSH(region, &record->links, link);
	}
	return notes;
}

static const char **read_compile(struct region *region, const char **notes, struct journal *journal,
                                 struct map *indexes)
{
	struct journal_compile compile = { .target = *notes + 1,
		                           .position = journal->compile_count++ };

	for (notes++; *notes && **notes == JOURNAL_READ && notes[1]; notes += 2)
		VEC_PUSH(region, &compile.reads,
		         (struct stamp_entry){ notes[0] + 1, notes[1] + 1 });
	if (!compile.reads.count)
		return notes;
	const char *key =
		region_printf(region, "%s\n%s", compile.target, compile.reads.items[0].subject);
	size_t index = map_number(region, indexes, key, strlen(key));
	if (index < journal->compiles.count)
		journal->compiles.items[index] = compile;
	else
		VEC_PUSH(region, &journal->compiles, compile);
	return notes;
}

struct journal journal_read(struct region *region, const char *home)
{
	struct words notes = notes_read(region, path_join(region, home, "journal"));
	struct journal journal = {};
	struct map indexes = {};

	for (const char **at = notes.items; at && *at;)
		at = **at == JOURNAL_LINK      ? read_link(region, at, &journal.record)
		     : **at == JOURNAL_COMPILE ? read_compile(region, at, &journal, &indexes)
		                               : at + 1;
	return journal;
}

bool journal_write(struct region *region, struct diag *diag, const char *home,
                   const struct journal *journal)
{
	struct words notes = {};

	VEC_EACH (compile, &journal->compiles) {
		notes_add(region, &notes, JOURNAL_COMPILE, compile->target);
		VEC_EACH (read, &compile->reads) {
			notes_add(region, &notes, JOURNAL_READ, read->subject);
			notes_add(region, &notes, JOURNAL_STATE, read->state);
		}
	}
	return notes_write(region, diag, path_join(region, home, "journal"), &notes);
}

bool journal_prune(struct region *region, struct diag *diag, const char *home,
                   const struct record *record)
{
	const char *saved = path_join(region, home, "saved");
	DIR *entries = opendir(saved);
	struct map used = {};
	bool ok = true;

	if (!entries)
		return true;
	VEC_EACH (link, &record->links)
		VEC_EACH (arg, &link->args)
			if (path_is_under(*arg, saved))
				map_put(region, &used, path_base(path_folder(region, *arg)), *arg);
	for (struct dirent *entry; ok && (entry = readdir(entries));)
		if (entry->d_name[0] != '.' && !map_get(&used, entry->d_name))
			ok = file_remove_tree(diag, path_join(region, saved, entry->d_name));
	closedir(entries);
	return ok;
}
