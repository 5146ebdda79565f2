/* Compiles, noting every file that each one read: a package's makefile may not know them. */
#include "base/file.h"
#include "build/package/notes.h"
#include "build/package/rule.h"
#include "build/recorder/recorder.h"

#include <string.h>
#include <unistd.h>

static const char *with_suffix(struct region *region, const char *path, const char *suffix)
{
	const char *dot = strrchr(path_base(path), '.');

	return region_printf(region, "%.*s%s", (int)(dot ? dot - path : (int)strlen(path)), path,
	                     suffix);
}

/* Our variables and PATH are not crunchgen's, and the toolchain's stamp has those that count. */
static void journal_compile(const struct recorder *recorder, const char *target,
                            const struct stamp *stamp)
{
	struct region *region = recorder->region;
	struct words notes = {};

	notes_add(region, &notes, JOURNAL_COMPILE, path_join(region, recorder->folder, target));
	VEC_EACH (entry, &stamp->entries) {
		if (*entry->subject != '/')
			continue;
		notes_add(region, &notes, JOURNAL_READ, entry->subject);
		notes_add(region, &notes, JOURNAL_STATE, entry->state);
	}
	recorder_journal(recorder, &notes);
}

int compile_source(const struct recorder *recorder, const struct argument *source,
                   const char *object, const char *target)
{
	struct region *region = recorder->region;
	const struct invocation *call = &recorder->call;
	const char *asked = call->action == ACTION_COMPILE ? call->dependencies : nullptr;
	const char *list = !asked   ? region_printf(region, "%s/%d.d", recorder->home, getpid())
	                   : *asked ? asked
	                            : with_suffix(region, object, ".d");
	struct words words = {};
	struct stamp stamp = {};

	VEC_EACH (argument, &call->arguments) {
		const char *local_only = text_after(argument->word, "-Wp,-MMD,");

		/* Headers of the system, and of other packages, count too. */
		if (asked && strcmp(argument->word, "-MMD") == 0)
			words_add(region, &words, "-MD");
		else if (asked && local_only)
			words_add(region, &words, region_printf(region, "-Wp,-MD,%s", local_only));
		else if ((KINDS_GENERAL | KIND(COMPILE)) & 1U << argument->kind ||
		         (asked && argument->kind == ARGUMENT_DEPENDENCY))
			argument_add(region, &words, argument);
	}
	if (!asked && !recorder->observes)
		WORDS_ADD(region, &words, "-MD", "-MF", list);
	if (source->language)
		WORDS_ADD(region, &words, "-x", source->language);
	WORDS_ADD(region, &words, "-c", source->word, "-o", object);
	struct words command = recorder_command(recorder, &words);
	if (recorder->observes)
		return recorder_run(recorder, &command);

	struct process process = { .argv = command,
		                   .trace = trace_new(region,
		                                      region_printf(region, "%s/%d.trace",
		                                                    recorder->home, getpid())) };
	stamp_add(region, &stamp, source->word);
	int status = recorder_run_process(recorder, &process);
	stamp_add_trace(region, &stamp, process.trace, nullptr);
	rule_stamp(region, &stamp, list);
	if (!asked)
		unlink(list);
	journal_compile(recorder, target, &stamp);
	if (status != 0)
		dialect_note_if_old(recorder, source, &stamp);
	return status;
}

int compile_all(const struct recorder *recorder)
{
	const struct invocation *call = &recorder->call;
	size_t sources = 0, others = 0;
	int status = 0;

	VEC_EACH (argument, &call->arguments) {
		sources += argument->kind == ARGUMENT_SOURCE;
		others += argument->kind == ARGUMENT_INPUT;
	}
	/* What this means, such as a precompiled header or a mistake, is the compiler's to say. */
	if (!sources || (call->output && sources > 1) || (others && !call->output)) {
		struct words command = recorder_command(recorder, &call->words);

		return recorder_run(recorder, &command);
	}
	VEC_EACH (argument, &call->arguments) {
		if (argument->kind != ARGUMENT_SOURCE)
			continue;
		const char *object = call->output ? call->output
		                                  : with_suffix(recorder->region,
		                                                path_base(argument->word), ".o");
		int result = compile_source(recorder, argument, object, object);
		status = status ? status : result;
	}
	return status;
}
