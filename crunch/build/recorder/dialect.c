/*
 * Old C under a new compiler. A package is first built in the compiler's own dialect, which is what
 * its authors may rely on. If a source fails there and compiles as old C, the recorder leaves a
 * note, and crunchgen builds the whole package again as old C. Changing the dialect of that file
 * alone could give it another idea of bool than the rest of its program has.
 */
#include "base/file.h"
#include "base/process.h"
#include "build/package/notes.h"
#include "build/recorder/recorder.h"

#include <err.h>
#include <string.h>

struct recorder dialect_as_old(const struct recorder *recorder)
{
	struct recorder old = *recorder;

	old.before = old.old_c = (struct words){};
	words_add_all(recorder->region, &old.before, &recorder->old_c);
	words_add_all(recorder->region, &old.before, &recorder->before);
	return old;
}

void dialect_note_if_old(const struct recorder *recorder, const struct argument *source,
                         const struct stamp *read)
{
	struct region *region = recorder->region;
	struct words words =
		arguments_select(region, &recorder->call.words, KINDS_GENERAL | KIND(COMPILE));
	struct words notes = {};
	struct recorder old = dialect_as_old(recorder);

	argument_add(region, &words, source);
	words_add(region, &words, "-fsyntax-only");
	if (!recorder->old_c.count ||
	    !process_output(region, &(struct diag){}, NOWHERE, "",
	                    &(struct process){ .argv = recorder_command(&old, &words) }))
		return;
	VEC_EACH (entry, &read->entries)
		if (*entry->subject == '/')
			notes_add(region, &notes, OLD_C_READ, entry->subject);
	if (!notes_append(region, path_join(region, recorder->home, OLD_C_NOTES), &notes))
		err(EXIT_FAILURE, "cannot write in %s", recorder->home);
}

/* What stops a warning from failing the build, or null if the flag makes no errors of warnings. */
static const char *as_warning(struct region *region, const char *flag)
{
	const char *name = text_after(flag, "-Werror");

	if (name && (*name == '=' || *name == '-'))
		return region_printf(region, "-W%s", name + 1);
	return strcmp(flag, "-pedantic-errors") == 0 ? "-pedantic" : name ? "-Wno-error" : nullptr;
}

void dialect_allow_warnings(struct recorder *recorder)
{
	struct invocation *call = &recorder->call;

	VEC_EACH (argument, &call->arguments) {
		const char *milder = as_warning(recorder->region, argument->word);

		if (!milder)
			continue;
		VEC_EACH (word, &call->words)
			if (*word == argument->word)
				*word = milder;
		argument->word = milder;
	}
	words_add(recorder->region, &recorder->after, "-Wno-error");
}
