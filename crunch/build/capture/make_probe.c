/* Make's command line, and the probe that asks a makefile for its objects. */
#include "base/file.h"
#include "build/capture/make_run.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

static bool add_makefile(struct make_run *run, const char *name, const char *text,
                         struct words *argv)
{
	struct region *region = run->context->region;
	const char *path = path_join(region, run->folder, name);

	WORDS_ADD(region, argv, "-f", path);
	return file_write(region, run->context->diag, path, text, strlen(text), 0666);
}

static void set_environment(const struct make_run *run, struct words *environment)
{
	struct region *region = run->context->region;

	/* The recorder adds the flags, and an outer make's settings are not this one's. */
	WORDS_ADD(region, environment, "CFLAGS", "LDFLAGS", "MAKELEVEL", "MFLAGS", "MAKEOVERRIDES",
	          "MAKEOBJDIRPREFIX", "MAKE", "PWD",
	          process_prepend(region, "PATH", path_join(region, run->folder, "bin")),
	          region_printf(region, "CRUNCH_FOLDER=%s", run->folder));
	if (run->tool->kind == MAKE_GNU)
		words_add(region, environment, jobs_makeflags(run->context->jobs));
	else
		WORDS_ADD(region, environment, "MAKEFLAGS",
		          region_printf(region, "MAKEOBJDIR=%s",
		                        make_tool_escape(region, run->objdir)));
}

bool make_run_prepare(struct make_run *run, const char *rules, const char *verb, struct task *task)
{
	struct region *region = run->context->region;
	const struct config *config = run->context->config;
	const struct config_options *options = &config->options;
	const char *source = run->origin->folder, *makefile = run->origin->makefile;
	struct words *argv = &task->process.argv;

	*task = (struct task){
		.process = { .folder = source,
		             .log = region_printf(region, "%s/%s.log", run->folder, verb) },
		.place = run->program->place,
		.what = region_printf(region, "%s the objects of %s", verb, run->program->name),
		.context = run
	};
	set_environment(run, &task->process.environment);
	words_add_all(region, argv, &run->tool->command);
	if (run->tool->kind == MAKE_GNU && strcmp(run->objdir, source) != 0) {
		task->process.folder = run->objdir;
		WORDS_ADD(region, argv, "-I", source,
		          region_printf(region, "VPATH=%s", make_tool_escape(region, source)));
	} else if (strcmp(path_folder(region, makefile), source) == 0) {
		makefile = path_base(makefile);
	}
	if (options->header)
		WORDS_ADD(region, argv, "-f", path_absolute(region, options->header));
	if (options->make_lines.count &&
	    !add_makefile(
		    run, "lines.mk",
		    region_printf(region, "%s\n", words_join(region, &options->make_lines, "\n")),
		    argv))
		return false;
	WORDS_ADD(region, argv, "-f", makefile);
	if (!add_makefile(run, region_printf(region, "%s.mk", verb), rules, argv))
		return false;
	WORDS_ADD(region, argv, "CC=" RECORDER_CC, "CXX=" RECORDER_CXX);
	if (options->dialect == DIALECT_NETBSD)
		words_add(region, argv, "CRUNCHEDPROG=1");
	make_tool_add_options(region, run->tool, &options->make_args, argv);
	make_tool_add_options(region, run->tool, &config->buildopts, argv);
	make_tool_add_options(region, run->tool, &run->program->buildopts, argv);
	return true;
}

static struct words read_answer(const struct make_run *run, const char *name, const char *breaks)
{
	struct region *region = run->context->region;
	char *rest = file_read(region, path_join(region, run->folder, name), SIZE_MAX, nullptr);
	struct words words = {};
	struct map seen = {};

	while (rest) {
		const char *word = strsep(&rest, breaks);

		if (*word && !map_get(&seen, word))
			words_add(region, &words, word);
		map_put(region, &seen, word, word);
	}
	return words;
}

static void note_makefiles(struct make_run *run, const char *make_folder)
{
	struct region *region = run->context->region;
	struct words names = read_answer(run, "makefiles", " \n");

	WORDS_ADD(region, &run->makefiles, run->origin->makefile,
	          run->context->config->options.header);
	VEC_EACH (name, &names) {
		const char *path = path_join(region, make_folder, *name);

		/* Lists of dependencies are rewritten by each build, as are our own rules. */
		if (!text_after(path, run->folder) && !text_ends_with(path, ".d") &&
		    !text_after(path_base(path), ".depend") && file_is_regular(path))
			words_add(region, &run->makefiles, path);
	}
}

/* A makefile can read any variable, in any rule. Those that it never mentions cannot matter. */
static void add_variables(struct make_run *run)
{
	struct region *region = run->context->region;
	struct map mentioned = {};
	struct words entries = {};

	VEC_EACH (path, &run->makefiles)
		for (char *rest = file_read(region, *path, SIZE_MAX, nullptr);
		     rest && (rest = strchr(rest, '$'));) {
			rest += strspn(rest, "$({");
			*map_slot(region, &mentioned, rest, strcspn(rest, " \t\n\\\"'$(){}:;,/=")) =
				rest;
		}
	for (char **entry = environ; *entry; entry++) {
		const char *name = region_copy(region, *entry, strcspn(*entry, "="));

		if (map_get(&mentioned, name) && !stamp_ignores(name))
			words_add(region, &entries, *entry);
	}
	words_sort(&entries);
	words_add_all(region, &run->key, &entries);
}

static bool finish(struct jobs *, const struct task *task, int)
{
	struct make_run *run = task->context;
	struct capture_context *context = run->context;
	struct region *region = context->region;
	const struct config_program *program = run->program;
	struct words flags = read_answer(run, "flags", "\n");

	note_makefiles(run, task->process.folder);
	words_add_all(region, &run->key, &task->process.argv);
	words_add_all(region, &run->key, &context->config->options.make_lines);
	words_add_all(region, &run->key, &flags);
	words_add_all(region, &run->key, &run->settings);
	add_variables(run);
	if (!run->names.count)
		run->names = read_answer(run, "objects", "\n");
	if (!run->names.count && !program->objvar) {
		struct words name = read_answer(run, "program", "\n");

		if (name.count)
			words_add(region, &run->names,
			          region_printf(region, "%s.o", name.items[0]));
	}
	if (run->names.count)
		return true;
	diag_error(context->diag, program->place, "cannot tell the objects of '%s': %s sets no %s",
	           program->name, run->origin->makefile,
	           program->objvar ? program->objvar : "OBJS or PROG");
	diag_note(context->diag, "name the variable that lists them: special %s objvar VARIABLE",
	          program->name);
	diag_note(context->diag, "or let the makefile link it: package %s", run->origin->folder);
	return false;
}

bool make_run_probe(struct make_run *run)
{
	struct region *region = run->context->region;
	bool gnu = run->tool->kind == MAKE_GNU;
	const char *rules = region_printf(
		region,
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
	words_add(region, &task.process.argv, "crunch-probe");
	task.done = finish;
	jobs_add(run->context->jobs, &task);
	return true;
}
