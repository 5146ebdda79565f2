#include "package/journal.h"

#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "elf/executable.h"
#include "package/inputs.h"
#include "package/notes.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

bool journal_prepare(struct arena *arena, struct diag *diag, const char *home,
                     const struct words *settings)
{
	const char *recorder = path_of_helper(arena, "recorder");

	if (!file_is_regular(recorder))
		return diag_error(diag, IN_FILE(recorder),
		                  "this part of crunchgen is missing; install it again");
	return file_make_folders(arena, diag, path_join(arena, home, "saved")) &&
	       file_symlink(diag, recorder, path_join(arena, home, "recorder")) &&
	       notes_write(arena, diag, path_join(arena, home, "settings"), settings);
}

void journal_intercept(struct arena *arena, const char *home, struct process *process)
{
	process->preload = "recorder-preload.so";
	words_add(arena, &process->environment,
	          arena_printf(arena, "%s=%s", RECORDER_VARIABLE, home));
}

static const char *find_renamed(struct arena *arena, const char *folder, const char *identity)
{
	DIR *entries = opendir(folder);
	const char *found = nullptr;

	for (struct dirent *entry; entries && !found && (entry = readdir(entries));) {
		const char *path = path_join(arena, folder, entry->d_name);

		if (strcmp(identity_of_file(arena, path), identity) == 0)
			found = path;
	}
	if (entries)
		closedir(entries);
	return found;
}

/* The name by which the program is known: builds rename theirs, and libtool hides them. */
static const char *final_output(struct arena *arena, const struct record_link *link,
                                const char *identity)
{
	const char *output = link->output, *renamed = nullptr;

	if (access(output, F_OK) != 0 &&
	    !(renamed = find_renamed(arena, path_folder(arena, output), identity)))
		renamed = find_renamed(arena, link->folder, identity);
	output = renamed ? renamed : output;
	const char *folder = path_real(arena, path_folder(arena, output));
	const char *name = path_base(output);
	if (strcmp(path_base(folder), ".libs") == 0) {
		folder = path_folder(arena, folder);
		name += text_after(name, "lt-") ? strlen("lt-") : 0;
	}
	return path_join(arena, folder, name);
}

/* Each of these reads the entry at notes, and returns the note after it. */
static const char **read_link(struct arena *arena, const char **notes, struct record *record)
{
	struct record_link link = { .output = *notes + 1 };
	const char *identity = "", *input = "", *state = "";

	for (notes++; *notes && **notes != JOURNAL_LINK && **notes != JOURNAL_COMPILE; notes++) {
		const char *text = *notes + 1;

		switch (**notes) {
		case JOURNAL_IDENTITY:
			identity = text;
			break;
		case JOURNAL_PROGRAM:
			link.digest = executable_digest(arena, text);
			break;
		case JOURNAL_FOLDER:
			link.folder = text;
			break;
		case JOURNAL_DRIVER:
			words_add(arena, &link.driver, text);
			break;
		case JOURNAL_ARG:
			words_add(arena, &link.args, input_prefer_static(arena, link.folder, text));
			break;
		case JOURNAL_INPUT:
			input = text;
			break;
		case JOURNAL_STATE:
			state = text;
			break;
		case JOURNAL_COPY:
			if (link.args.count && strcmp(stamp_state(arena, input), state) != 0)
				link.args.items[link.args.count - 1] = text;
			break;
		default:
			break;
		}
	}
	if (link.folder && link.driver.count && link.args.count) {
		link.output = final_output(arena, &link, identity);
		VEC_PUSH(arena, &record->links, link);
	}
	return notes;
}

static const char **read_compile(struct arena *arena, const char **notes, struct journal *journal,
                                 struct map *indexes)
{
	struct journal_compile compile = { .target = *notes + 1,
		                           .position = journal->compile_count++ };

	for (notes++; *notes && **notes == JOURNAL_READ && notes[1]; notes += 2)
		VEC_PUSH(arena, &compile.reads, (struct stamp_entry){ notes[0] + 1, notes[1] + 1 });
	if (!compile.reads.count)
		return notes;
	const char *key =
		arena_printf(arena, "%s\n%s", compile.target, compile.reads.items[0].subject);
	size_t index = map_number(arena, indexes, key, strlen(key));
	if (index < journal->compiles.count)
		journal->compiles.items[index] = compile;
	else
		VEC_PUSH(arena, &journal->compiles, compile);
	return notes;
}

struct journal journal_read(struct arena *arena, const char *home)
{
	struct words notes = notes_read(arena, path_join(arena, home, "journal"));
	struct journal journal = {};
	struct map indexes = {};

	for (const char **at = notes.items; at && *at;)
		at = **at == JOURNAL_LINK      ? read_link(arena, at, &journal.record)
		     : **at == JOURNAL_COMPILE ? read_compile(arena, at, &journal, &indexes)
		                               : at + 1;
	return journal;
}

bool journal_write(struct arena *arena, struct diag *diag, const char *home,
                   const struct journal *journal)
{
	struct words notes = {};

	VEC_EACH (compile, &journal->compiles) {
		notes_add(arena, &notes, JOURNAL_COMPILE, compile->target);
		VEC_EACH (read, &compile->reads) {
			notes_add(arena, &notes, JOURNAL_READ, read->subject);
			notes_add(arena, &notes, JOURNAL_STATE, read->state);
		}
	}
	return notes_write(arena, diag, path_join(arena, home, "journal"), &notes);
}

bool journal_prune(struct arena *arena, struct diag *diag, const char *home,
                   const struct record *record)
{
	const char *saved = path_join(arena, home, "saved");
	DIR *entries = opendir(saved);
	struct map used = {};
	bool ok = true;

	if (!entries)
		return true;
	VEC_EACH (link, &record->links)
		VEC_EACH (arg, &link->args)
			if (path_is_under(*arg, saved))
				map_put(arena, &used, path_base(path_folder(arena, *arg)), *arg);
	for (struct dirent *entry; ok && (entry = readdir(entries));)
		if (entry->d_name[0] != '.' && !map_get(&used, entry->d_name))
			ok = file_remove_tree(diag, path_join(arena, saved, entry->d_name));
	closedir(entries);
	return ok;
}
