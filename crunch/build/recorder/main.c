/*
 * The recorder runs for every call of the compiler, so it is a small program apart from crunchgen.
 * It is started as HOME/bin/COMPILER ARG..., or by the preloaded library as
 * HOME/recorder COMPILER ARG...
 */
#include "base/file.h"
#include "base/process.h"
#include "build/package/notes.h"
#include "build/recorder/recorder.h"

#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

[[noreturn]] static void become(const struct words *command)
{
	execvp(command->items[0], (char **)command->items);
	err(STATUS_CANNOT_RUN, "cannot run %s", command->items[0]);
}

/* The real compiler may look for another, as ccache does, and must not find this one. */
static void step_aside(struct region *region, const char *shims)
{
	const char *search = getenv("PATH");
	struct words kept = {};

	if (!search)
		return;
	for (char *rest = region_strdup(region, search); rest;) {
		const char *folder = strsep(&rest, ":");

		if (strcmp(folder, shims) != 0)
			words_add(region, &kept, folder);
	}
	setenv("PATH", words_join(region, &kept, ":"), 1);
}

/* Code that asks not to be optimised may depend on it. */
static bool wants_no_optimising(const struct invocation *call)
{
	const char *last = "";

	VEC_EACH (argument, &call->arguments)
		if (text_after(argument->word, "-O"))
			last = argument->word;
	return strcmp(last, "-O0") == 0;
}

static void impose(struct recorder *recorder, const struct words *settings, const char *compiler)
{
	struct region *region = recorder->region;
	bool is_cxx = strstr(path_base(compiler), "++");
	struct words level = notes_select(region, settings, SETTING_OPTIMISE);

	recorder->driver = notes_select(region, settings, is_cxx ? SETTING_CXX : SETTING_CC);
	recorder->before = notes_select(region, settings, SETTING_BEFORE);
	recorder->after = notes_select(region, settings, SETTING_AFTER);
	if (!recorder->driver.count)
		errx(STATUS_CANNOT_RUN, "no C++ compiler matches cc; name one in CXX");
	recorder->before = arguments_for_language(region, &recorder->before, is_cxx);
	recorder->after = arguments_for_language(region, &recorder->after, is_cxx);
	recorder->link_flags = notes_select(region, settings, SETTING_LINK);
	if (!wants_no_optimising(&recorder->call))
		words_add_all(region, &recorder->after, &level);
	if (recorder->call.is_c && !is_cxx)
		recorder->old_c = notes_select(region, settings, SETTING_OLD_C);
	if (notes_select(region, settings, SETTING_IS_OLD).count)
		*recorder = dialect_as_old(recorder);
	if (recorder->call.action != ACTION_OTHER && !recorder->call.is_probe &&
	    !recorder->compiles_only)
		dialect_allow_warnings(recorder);
}

static int run_probe(const struct recorder *recorder)
{
	if (recorder->call.action != ACTION_COMPILE)
		return link_probe(recorder);
	struct words command = recorder_command(recorder, &recorder->call.words);
	return recorder_run(recorder, &command);
}

/*
 * A test that is written in old C would fail, and the package would quietly do without a feature.
 * But a test that is not linked may count on an undeclared function being an error.
 */
static int probe(const struct recorder *recorder)
{
	int status = run_probe(recorder);

	if (status == 0 || !recorder->old_c.count)
		return status;
	struct recorder old = dialect_as_old(recorder);
	if (old.call.action == ACTION_COMPILE)
		words_add(old.region, &old.before, "-Werror=implicit-function-declaration");
	return run_probe(&old);
}

int main(int argc, char **argv)
{
	struct region *region = region_new();
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *self = path_absolute(region, (const char *)getauxval(AT_EXECFN));
	bool diverted = strcmp(path_base(self), "recorder") == 0 && argc > 1;
	const char *compiler = diverted ? *++argv : self;
	const char *home = path_folder(region, diverted ? self : path_folder(region, self));
	const char *shims = path_join(region, home, "bin");
	struct words settings = notes_read(region, path_join(region, home, "settings"));
	struct words mode = notes_select(region, &settings, SETTING_MODE);
	struct recorder recorder = { .region = region, .home = home, .folder = getcwd(nullptr, 0) };

	if (!mode.count || !recorder.folder)
		errx(STATUS_CANNOT_RUN, "only a build that crunchgen started can use this program");
	unsetenv(RECORDER_VARIABLE);
	step_aside(region, shims);
	recorder.call = invocation_parse(region, recorder.folder, argv + 1);
	recorder.links_static = words_contain(&mode, "static");
	recorder.compiles_only = words_contain(&mode, "objects");
	compiler = path_absolute(region, compiler);
	/* A package may build and run a compiler of its own. */
	bool is_own = path_is_under(compiler, home) && !path_is_under(compiler, shims);
	recorder.observes = is_own || words_contain(&mode, "observe");
	if (recorder.observes)
		words_add(region, &recorder.driver, compiler);
	else
		impose(&recorder, &settings, compiler);

	const struct invocation *call = &recorder.call;
	bool links = call->action == ACTION_PROGRAM || call->action == ACTION_LIBRARY;
	if (recorder.compiles_only && call->action == ACTION_COMPILE &&
	    strstr(path_base(compiler), "++"))
		close(creat(path_join(region, home, CXX_USED), 0666));
	if (recorder.compiles_only && links)
		exit(link_helper(&recorder));
	/* A link's inputs are in the journal, and no reason to build the package again. */
	if (!call->is_probe && links)
		unsetenv(TRACE_VARIABLE);
	if (!call->is_probe && !is_own && links)
		exit(link_run(&recorder));
	if (!call->is_probe && !recorder.observes && call->action == ACTION_COMPILE)
		exit(compile_all(&recorder));
	if (call->action != ACTION_OTHER && !recorder.observes)
		exit(probe(&recorder));
	struct words given = {};
	words_add_list(region, &given, (const char *const *)argv + 1);
	struct words command = recorder_command(&recorder, &given);
	become(&command);
}
