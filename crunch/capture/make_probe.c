/* Make's command line, and the probe that asks a makefile for its objects. */
#include "base/file.h"
#include "capture/make_run.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

static bool add_makefile(struct make_run *run, const char *name, const char *text,
                         struct words *argv)
{
	struct arena *arena = run->workshop->arena;
	const char *path = path_join(arena, run->folder, name);

	WORDS_ADD(arena, argv, "-f", path);
	return file_write(arena, run->workshop->diag, path, text, strlen(text), 0666);
}

static void set_environment(const struct make_run *run, struct words *environment)
{
	struct arena *arena = run->workshop->arena;

	/* The recorder adds the flags, and an outer make's settings are not this one's. */
	WORDS_ADD(arena, environment, "CFLAGS", "LDFLAGS", "MAKELEVEL", "MFLAGS", "MAKEOVERRIDES",
	          "MAKEOBJDIRPREFIX", "MAKE", "PWD",
	          process_prepend(arena, "PATH", path_join(arena, run->folder, "bin")),
	          arena_printf(arena, "CRUNCH_FOLDER=%s", run->folder));
	if (run->tool->kind == MAKE_GNU)
		words_add(arena, environment, jobs_makeflags(run->workshop->jobs));
	else
		WORDS_ADD(
			arena, environment, "MAKEFLAGS",
			arena_printf(arena, "MAKEOBJDIR=%s", make_tool_escape(arena, run->objdir)));
}

bool make_run_prepare(struct make_run *run, const char *rules, const char *verb, struct task *task)
{
	struct arena *arena = run->workshop->arena;
	const struct config *config = run->workshop->config;
	const struct config_options *options = &config->options;
	const char *source = run->origin->folder, *makefile = run->origin->makefile;
	struct words *argv = &task->process.argv;

	*task = (struct task){
		.process = { .folder = source,
		             .log = arena_printf(arena, "%s/%s.log", run->folder, verb) },
		.place = run->program->place,
		.what = arena_printf(arena, "%s the objects of %s", verb, run->program->name),
		.context = run
	};
	set_environment(run, &task->process.environment);
	words_add_all(arena, argv, &run->tool->command);
	if (run->tool->kind == MAKE_GNU && strcmp(run->objdir, source) != 0) {
		task->process.folder = run->objdir;
		WORDS_ADD(arena, argv, "-I", source,
		          arena_printf(arena, "VPATH=%s", make_tool_escape(arena, source)));
	} else if (strcmp(path_folder(arena, makefile), source) == 0) {
		makefile = path_base(makefile);
	}
	if (options->header)
		WORDS_ADD(arena, argv, "-f", path_absolute(arena, options->header));
	if (options->make_lines.count &&
	    !add_makefile(
		    run, "lines.mk",
		    arena_printf(arena, "%s\n", words_join(arena, &options->make_lines, "\n")),
		    argv))
		return false;
	WORDS_ADD(arena, argv, "-f", makefile);
	if (!add_makefile(run, arena_printf(arena, "%s.mk", verb), rules, argv))
		return false;
	WORDS_ADD(arena, argv, "CC=" RECORDER_CC, "CXX=" RECORDER_CXX);
	if (options->dialect == DIALECT_NETBSD)
		words_add(arena, argv, "CRUNCHEDPROG=1");
	make_tool_add_options(arena, run->tool, &options->make_args, argv);
	make_tool_add_options(arena, run->tool, &config->buildopts, argv);
	make_tool_add_options(arena, run->tool, &run->program->buildopts, argv);
	return true;
}

static struct words read_answer(const struct make_run *run, const char *name, const char *breaks)
{
	struct arena *arena = run->workshop->arena;
	char *rest = file_read(arena, path_join(arena, run->folder, name), SIZE_MAX, nullptr);
	struct words words = {};
	struct map seen = {};

	while (rest) {
		const char *word = strsep(&rest, breaks);

		if (*word && !map_get(&seen, word))
			words_add(arena, &words, word);
		map_put(arena, &seen, word, word);
	}
	return words;
}

static void note_makefiles(struct make_run *run, const char *make_folder)
{
	struct arena *arena = run->workshop->arena;
	struct words names = read_answer(run, "makefiles", " \n");

	WORDS_ADD(arena, &run->makefiles, run->origin->makefile,
	          run->workshop->config->options.header);
	VEC_EACH (name, &names) {
		const char *path = path_join(arena, make_folder, *name);

		/* Lists of dependencies are rewritten by each build, as are our own rules. */
		if (!text_after(path, run->folder) && !text_ends_with(path, ".d") &&
		    !text_after(path_base(path), ".depend") && file_is_regular(path))
			words_add(arena, &run->makefiles, path);
	}
}

/* A makefile can read any variable, in any rule. Those that it never mentions cannot matter. */
static void add_variables(struct make_run *run)
{
	struct arena *arena = run->workshop->arena;
	struct map mentioned = {};
	struct words entries = {};

	VEC_EACH (path, &run->makefiles)
		for (char *rest = file_read(arena, *path, SIZE_MAX, nullptr);
		     rest && (rest = strchr(rest, '$'));) {
			rest += strspn(rest, "$({");
			*map_slot(arena, &mentioned, rest, strcspn(rest, " \t\n\\\"'$(){}:;,/=")) =
				rest;
		}
	for (char **entry = environ; *entry; entry++) {
		const char *name = arena_copy(arena, *entry, strcspn(*entry, "="));

		if (map_get(&mentioned, name) && !stamp_ignores(name))
			words_add(arena, &entries, *entry);
	}
	words_sort(&entries);
	words_add_all(arena, &run->key, &entries);
}

static bool finish(struct jobs *, const struct task *task, int)
{
	struct make_run *run = task->context;
	struct workshop *workshop = run->workshop;
	struct arena *arena = workshop->arena;
	const struct config_program *program = run->program;
	struct words flags = read_answer(run, "flags", "\n");

	note_makefiles(run, task->process.folder);
	words_add_all(arena, &run->key, &task->process.argv);
	words_add_all(arena, &run->key, &workshop->config->options.make_lines);
	words_add_all(arena, &run->key, &flags);
	words_add_all(arena, &run->key, &run->settings);
	add_variables(run);
	if (!run->names.count)
		run->names = read_answer(run, "objects", "\n");
	if (!run->names.count && !program->objvar) {
		struct words name = read_answer(run, "program", "\n");

		if (name.count)
			words_add(arena, &run->names, arena_printf(arena, "%s.o", name.items[0]));
	}
	if (run->names.count)
		return true;
	diag_error(workshop->diag, program->place, "cannot tell the objects of '%s': %s sets no %s",
	           program->name, run->origin->makefile,
	           program->objvar ? program->objvar : "OBJS or PROG");
	diag_note(workshop->diag, "name the variable that lists them: special %s objvar VARIABLE",
	          program->name);
	diag_note(workshop->diag, "or let the makefile link it: package %s", run->origin->folder);
	return false;
}

bool make_run_probe(struct make_run *run)
{
	struct arena *arena = run->workshop->arena;
	bool gnu = run->tool->kind == MAKE_GNU;
	const char *rules = arena_printf(
		arena,
		"%s.PHONY: crunch-probe\ncrunch-probe:\n"
		"\t@printf '%%s\\n' $(%s) >\"$$CRUNCH_FOLDER/objects\"\n"
		"\t@printf '%%s\\n' $(PROG) >\"$$CRUNCH_FOLDER/program\"\n"
		"\t@echo $(CFLAGS) $(CPPFLAGS) $(CXXFLAGS) >\"$$CRUNCH_FOLDER/flags\"\n"
		"\t@printf '%%s\\n' %s >\"$$CRUNCH_FOLDER/makefiles\"\n",
		gnu ? "crunch-probe: export CRUNCH_MAKEFILES = $(MAKEFILE_LIST)\n" : "",
		run->program->objvar ? run->program->objvar : "OBJS",
		gnu ? "\"$$CRUNCH_MAKEFILES\"" : "${.MAKE.MAKEFILES:Q}");
	struct task task;

	if (!make_run_prepare(run, rules, "listing", &task))
		return false;
	words_add(arena, &task.process.argv, "crunch-probe");
	task.done = finish;
	jobs_add(run->workshop->jobs, &task);
	return true;
}
