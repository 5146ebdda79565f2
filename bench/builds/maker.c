#include "builds/maker.h"

#include "base/file.h"
#include "base/stamp.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct making {
	const struct maker *maker;
	struct recipe recipe;
	struct words key;
	struct stamp stamp;
};

struct maker maker_new(struct arena *arena, struct diag *diag, const struct job *job,
                       const char *folder)
{
	return (struct maker){ arena, diag, job, folder, jobs_new(arena, diag, job->options.jobs) };
}

const char *maker_path(const struct maker *maker, const char *folder, const char *name)
{
	return arena_printf(maker->arena, "%s/%s/%s", maker->folder, folder, name);
}

const char *maker_source(const struct maker *maker, const char *name)
{
	return path_join(maker->arena, path_of_data(maker->arena, "bench"), name);
}

/* Logs and stamps lie in folders of their own, where no program's name can meet theirs. */
static const char *beside(struct arena *arena, const char *output, const char *kind)
{
	return arena_printf(arena, "%s.%s/%s", path_folder(arena, output), kind, path_base(output));
}

static bool finish(struct jobs *, const struct task *task, int status)
{
	struct making *making = task->context;
	struct arena *arena = making->maker->arena;
	const struct recipe *recipe = &making->recipe;

	if (status != 0) {
		unlink(recipe->output);
		return true;
	}
	stamp_add_trace(arena, &making->stamp, task->process.trace, nullptr);
	stamp_add(arena, &making->stamp, recipe->output);
	return stamp_write(arena, making->maker->diag, &making->stamp,
	                   beside(arena, recipe->output, "stamps"), &making->key);
}

void maker_add(const struct maker *maker, const struct recipe *recipe)
{
	struct arena *arena = maker->arena;
	struct making *making = ARENA_NEW(arena, struct making);
	const char *stamp = beside(arena, recipe->output, "stamps");
	struct task task = {
		.process = { .folder = recipe->folder,
		             .log = beside(arena, recipe->output, "logs") },
		.what = arena_printf(arena, "making %s",
		                     recipe->output + strlen(maker->folder) + 1),
		.may_fail = true,
		.done = finish,
		.context = making,
	};

	*making = (struct making){ .maker = maker, .recipe = *recipe };
	words_add_all(arena, &making->key, &recipe->argv);
	WORDS_ADD(arena, &making->key, recipe->folder);
	if (stamp_is_fresh(arena, stamp, &making->key))
		return;
	unlink(recipe->output);
	if (!file_make_folders(arena, maker->diag, path_folder(arena, recipe->output)) ||
	    !file_make_folders(arena, maker->diag, path_folder(arena, stamp)) ||
	    !file_make_folders(arena, maker->diag, path_folder(arena, task.process.log)))
		return;
	VEC_EACH (input, &recipe->inputs)
		stamp_add(arena, &making->stamp, *input);
	stamp_add_command(arena, &making->stamp, &(struct words){ recipe->argv.items, 1, 1 });
	words_add_all(arena, &task.process.argv, &recipe->argv);
	/* A trace cannot see a linker that is itself static, so these are stamped in any case. */
	VEC_EACH (word, &recipe->argv)
		if (text_ends_with(*word, ".o") || text_ends_with(*word, ".a"))
			if (strcmp(*word, recipe->output) != 0)
				stamp_add(arena, &making->stamp,
				          path_join(arena, recipe->folder, *word));
	task.process.trace = trace_new(arena, arena_printf(arena, "%s.trace", stamp));
	jobs_add(maker->jobs, &task);
}

bool maker_made(const struct maker *maker, const char *output)
{
	return jobs_run(maker->jobs) && file_is_regular(output);
}

const char *maker_problem(const struct maker *maker, const char *output)
{
	const char *log = beside(maker->arena, output, "logs");

	for (char *rest = file_read(maker->arena, log, SIZE_MAX, nullptr); rest;) {
		const char *line = strsep(&rest, "\n");

		if (strstr(line, ": ") && !strstr(line, "warning") && !text_ends_with(line, ":"))
			return arena_printf(maker->arena, "%.300s (see %s)", line, log);
	}
	return arena_printf(maker->arena, "its command failed (see %s)", log);
}

struct words maker_link_as(struct arena *arena, const struct words *argv, bool dynamic,
                           bool stripped)
{
	struct words link = {};

	VEC_EACH (word, argv) {
		if (!TEXT_IS(*word, "-static", "--static", "-static-pie", "-pie", "-s", "-Wl,-s",
		             "-Wl,--strip-all", "-Wl,--no-dynamic-linker"))
			words_add(arena, &link, *word);
	}
	/* musl-gcc names a loader even in a static link, and these linkers take it at its word. */
	if (!dynamic &&
	    (words_contain(argv, "-fuse-ld=lld") || words_contain(argv, "-fuse-ld=mold")))
		words_add(arena, &link, "-Wl,--no-dynamic-linker");
	WORDS_ADD(arena, &link, dynamic ? "-no-pie" : "-static", stripped ? "-s" : nullptr);
	return link;
}

const char *maker_compile(const struct maker *maker, const char *output, const char *const *sources,
                          const char *const *flags)
{
	struct arena *arena = maker->arena;
	const struct config *config = maker->job->config;
	struct recipe recipe = { .output = output };

	words_add(arena, &recipe.inputs, maker_source(maker, "stop.h"));
	bool links = !text_in_list("-c", flags) && !text_in_list("-E", flags);
	words_add_all(arena, &recipe.argv, &maker->job->capture->toolchain->cc);
	words_add_all(arena, &recipe.argv, &config->cflags);
	WORDS_ADD(arena, &recipe.argv, "-std=gnu11", "-O2", "-w", "-fno-lto", "-o", output);
	for (; *sources; sources++) {
		words_add(arena, &recipe.inputs, maker_source(maker, *sources));
		words_add(arena, &recipe.argv, maker_source(maker, *sources));
	}
	words_add_list(arena, &recipe.argv, flags);
	if (links) {
		words_add_all(arena, &recipe.argv, &config->ldflags);
		recipe.argv =
			maker_link_as(arena, &recipe.argv, !text_in_list("-static", flags), true);
	}
	maker_add(maker, &recipe);
	if (maker_made(maker, output))
		return output;
	diag_error(maker->diag, IN_FILE(config->path), "cannot make the benchmark's %s: %s",
	           path_base(output), maker_problem(maker, output));
	return nullptr;
}
