/* Links, noting each program's arguments and saving its inputs, which the build may yet destroy. */
#include "base/file.h"
#include "build/package/inputs.h"
#include "build/package/notes.h"
#include "build/recorder/recorder.h"

#include <err.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Builds take these for speed where they find them, but neither can link the crunched binary. */
static bool picks_fast_linker(const char *word)
{
	return TEXT_IS(word, "-fuse-ld=gold", "-fuse-ld=mold");
}

static bool is_linker_input(const char *word)
{
	return *word != '-' && (text_ends_with(word, ".o") || text_ends_with(word, ".a")) &&
	       file_is_regular(word);
}

/* The command that links the words as a static program, or else as the package meant. */
static struct words link_command(const struct recorder *recorder, const struct words *words,
                                 bool try_static)
{
	struct region *region = recorder->region;
	bool is_program = recorder->call.action == ACTION_PROGRAM;
	struct words all = {}, kept = {};

	words_add_all(region, &all, words);
	words_add_all(region, &all, &recorder->link_flags);
	struct arguments arguments = arguments_parse(region, &all);
	VEC_EACH (argument, &arguments) {
		if (try_static && argument->kind == ARGUMENT_INPUT) {
			argument->word = input_prefer_static(region, nullptr, argument->word);
			try_static = !input_is_shared(argument->word);
		}
		if (argument->kind != ARGUMENT_MODE)
			WORDS_ADD(region, &kept, argument->word, argument->operand);
	}
	if (is_program && try_static) {
		/* After this flag, which CMake is fond of, the linker would take libc.so. */
		VEC_EACH (word, &kept)
			if (strcmp(*word, "-Wl,-Bdynamic") == 0)
				*word = "-Wl,-Bstatic";
	}
	if (is_program)
		words_add(region, &kept, try_static ? "-static" : "-no-pie");
	return recorder_command(recorder, &kept);
}

static bool prefers_static(const struct recorder *recorder)
{
	return recorder->links_static && recorder->call.action == ACTION_PROGRAM;
}

/*
 * Links with more and more help. Libraries that make a static link work are added to *needs. A
 * program that needs a shared library may be one that nobody wants, so only a test fails for that.
 */
static int link_words(const struct recorder *recorder, const struct words *words,
                      struct words *needs)
{
	struct words command = recorder->observes
	                               ? recorder_command(recorder, words)
	                               : link_command(recorder, words, prefers_static(recorder));
	int status = recorder_run(recorder, &command);

	if (status == 0 || recorder->observes || !words_contain(&command, "-static"))
		return status;
	*needs = needs_of_link(recorder, &command);
	if (needs->count) {
		warnx("trying again with %s", words_quote(recorder->region, needs));
		words_add_all(recorder->region, &command, needs);
		status = recorder_run(recorder, &command);
	}
	if (status == 0 || recorder->call.is_probe)
		return status;
	warnx("the static link failed; trying a dynamic one");
	command = link_command(recorder, words, false);
	return recorder_run(recorder, &command);
}

int link_helper(const struct recorder *recorder)
{
	struct recorder plain = *recorder;

	plain.before = (struct words){};
	if (words_contain(&recorder->before, "-fno-pie"))
		words_add(plain.region, &plain.before, "-no-pie");
	struct words command = recorder_command(&plain, &plain.call.words);
	return recorder_run(&plain, &command);
}

int link_probe(const struct recorder *recorder)
{
	return link_words(recorder, &recorder->call.words, &(struct words){});
}

static char *new_saved_folder(const struct recorder *recorder)
{
	char *folder = region_printf(recorder->region, "%s/saved/XXXXXX", recorder->home);

	if (!mkdtemp(folder))
		err(EXIT_FAILURE, "cannot make %s", folder);
	return folder;
}

/* One copy serves every link that reads the file in this state. */
static const char *save(const struct recorder *recorder, const char *path, const char *state)
{
	struct region *region = recorder->region;
	const char *folder = region_printf(region, "%s/saved/%s", recorder->home, state);
	const char *copy = path_join(region, folder, path_base(path));

	mkdir(folder, 0777);
	if (!file_copy(path, copy, 0666) && errno != EEXIST) {
		warn("cannot copy %s to %s", path, copy);
		unlink(copy);
		exit(EXIT_FAILURE);
	}
	return copy;
}

static void note_argument(const struct recorder *recorder, struct words *notes, const char *word,
                          const char *file)
{
	struct region *region = recorder->region;

	notes_add(region, notes, JOURNAL_ARG, word);
	/* A thin archive or a linker script would lose its meaning elsewhere. */
	if (!file || input_is_shared(file) ||
	    !(file_starts_with(file, "\177ELF") || file_starts_with(file, "!<arch>") ||
	      file_starts_with(file, "BC\xc0\xde")))
		return;
	file = path_join(region, recorder->folder, file);
	if (path_is_under(file, path_join(region, recorder->home, "saved")))
		return;
	const char *state = stamp_state(region, file);
	notes_add(region, notes, JOURNAL_INPUT, file);
	notes_add(region, notes, JOURNAL_STATE, state);
	notes_add(region, notes, JOURNAL_COPY, save(recorder, file, state));
}

/* Gives each file and library a word of its own, so that a copy can take its place. */
static void add_plainly(struct region *region, struct words *words, const struct argument *argument)
{
	struct words pieces = {};
	bool has_input = false;

	if (argument->kind == ARGUMENT_LINKER)
		argument_add_for_linker(region, &pieces, argument);
	VEC_EACH (piece, &pieces)
		has_input |= is_linker_input(*piece);
	if (has_input) {
		VEC_EACH (piece, &pieces)
			if (is_linker_input(*piece))
				words_add(region, words, *piece);
			else
				WORDS_ADD(region, words, "-Xlinker", *piece);
	} else if (argument->kind == ARGUMENT_LIBRARY || argument->kind == ARGUMENT_FOLDER) {
		words_add(region, words,
		          region_printf(region, "%s%s", argument->option, argument->value));
	} else {
		argument_add(region, words, argument);
	}
}

static void journal_link(const struct recorder *recorder, const struct words *words,
                         const struct words *needs, const char *output)
{
	struct region *region = recorder->region;
	struct words notes = {}, args = {};

	if (!file_is_regular(output))
		return;
	words_add_all(region, &args, &recorder->before);
	words_add_all(region, &args, words);
	words_add_all(region, &args, &recorder->link_flags);
	words_add_all(region, &args, &recorder->after);
	words_add_all(region, &args, needs);
	notes_add(region, &notes, JOURNAL_LINK, path_join(region, recorder->folder, output));
	notes_add(region, &notes, JOURNAL_IDENTITY, identity_of_file(region, output));
	notes_add(region, &notes, JOURNAL_PROGRAM,
	          save(recorder, output,
	               stamp_state(region, path_join(region, recorder->folder, output))));
	notes_add(region, &notes, JOURNAL_FOLDER, recorder->folder);
	notes_add_all(region, &notes, JOURNAL_DRIVER, &recorder->driver);
	struct arguments arguments = arguments_parse(region, &args);
	VEC_EACH (argument, &arguments) {
		if (argument->kind == ARGUMENT_MODE)
			continue;
		note_argument(recorder, &notes, argument->word,
		              argument->kind == ARGUMENT_INPUT ? argument->word
		              : argument->kind == ARGUMENT_LIBRARY && !argument->operand
		                      ? needs_find_library(region, &args, argument->value)
		                      : nullptr);
		if (argument->operand)
			note_argument(recorder, &notes, argument->operand, nullptr);
	}
	recorder_journal(recorder, &notes);
}

int link_run(const struct recorder *recorder)
{
	struct region *region = recorder->region;
	const struct invocation *call = &recorder->call;
	const char *output = call->output ? call->output : "a.out";
	/* Then the command has effects beyond its program, which only running it has. */
	bool as_given = recorder->observes || call->dependencies;
	struct words words = {}, command = {}, needs = {};
	int status = as_given ? link_words(recorder, &call->words, &needs) : 0;

	if (status != 0 || (recorder->observes && call->action != ACTION_PROGRAM))
		return status;
	VEC_EACH (argument, &call->arguments) {
		if (argument->kind == ARGUMENT_SOURCE) {
			const char *object =
				region_printf(region, "%s/%s.o", new_saved_folder(recorder),
			                      path_base(argument->word));

			if ((status = compile_source(recorder, argument, object, output)) != 0)
				return status;
			words_add(region, &words, object);
		} else if (argument->kind != ARGUMENT_DEPENDENCY &&
		           !picks_fast_linker(argument->word)) {
			add_plainly(region, &words, argument);
		}
	}
	words_add_all(region, &command, &words);
	WORDS_ADD(region, &command, "-o", output);
	if (!as_given)
		status = link_words(recorder, &command, &needs);
	if (status == 0 && call->action == ACTION_PROGRAM)
		journal_link(recorder, &words, &needs, output);
	return status;
}
