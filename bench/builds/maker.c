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

struct maker maker_new(struct region *region, struct diag *diag, const struct job *job,
                       const char *folder)
{
	return (struct maker){ region, diag, job, folder,
		               jobs_new(region, diag, job->options.jobs) };
}

const char *maker_path(const struct maker *maker, const char *folder, const char *name)
{
	return region_printf(maker->region, "%s/%s/%s", maker->folder, folder, name);
}

const char *maker_source(const struct maker *maker, const char *name)
{
	return path_join(maker->region, path_of_data(maker->region, "bench"), name);
}

/* Logs and stamps lie in folders of their own, where no program's name can meet theirs. */
static const char *beside(struct region *region, const char *output, const char *kind)
{
	return region_printf(region, "%s.%s/%s", path_folder(region, output), kind,
	                     path_base(output));
}

static bool finish(struct jobs *, const struct task *task, int status)
{
	struct making *making = task->context;
	struct region *region = making->maker->region;
	const struct recipe *recipe = &making->recipe;

	if (status != 0) {
		unlink(recipe->output);
		return true;
	}
	stamp_add_trace(region, &making->stamp, task->process.trace, nullptr);
	stamp_add(region, &making->stamp, recipe->output);
	return stamp_write(region, making->maker->diag, &making->stamp,
	                   beside(region, recipe->output, "stamps"), &making->key);
}

void maker_add(const struct maker *maker, const struct recipe *recipe)
{
	struct region *region = maker->region;
	struct making *making = REGION_NEW(region, struct making);
	const char *stamp = beside(region, recipe->output, "stamps");
	struct task task = {
		.process = { .folder = recipe->folder,
		             .log = beside(region, recipe->output, "logs") },
		.what = region_printf(region, "making %s",
		                      recipe->output + strlen(maker->folder) + 1),
		.may_fail = true,
		.done = finish,
		.context = making,
	};

	*making = (struct making){ .maker = maker, .recipe = *recipe };
	words_add_all(region, &making->key, &recipe->argv);
	WORDS_ADD(region, &making->key, recipe->folder);
	if (stamp_is_fresh(region, stamp, &making->key))
		return;
	unlink(recipe->output);
	if (!file_make_folders(region, maker->diag, path_folder(region, recipe->output)) ||
	    !file_make_folders(region, maker->diag, path_folder(region, stamp)) ||
	    !file_make_folders(region, maker->diag, path_folder(region, task.process.log)))
		return;
	VEC_EACH (input, &recipe->inputs)
		stamp_add(region, &making->stamp, *input);
	stamp_add_command(region, &making->stamp, &(struct words){ recipe->argv.items, 1, 1 });
	words_add_all(region, &task.process.argv, &recipe->argv);
	/* A trace cannot see a linker that is itself static, so these are stamped in any case. */
	VEC_EACH (word, &recipe->argv)
		if (text_ends_with(*word, ".o") || text_ends_with(*word, ".a"))
			if (strcmp(*word, recipe->output) != 0)
				stamp_add(region, &making->stamp,
				          path_join(region, recipe->folder, *word));
	task.process.trace = trace_new(region, region_printf(region, "%s.trace", stamp));
	jobs_add(maker->jobs, &task);
}

bool maker_made(const struct maker *maker, const char *output)
{
	return jobs_run(maker->jobs) && file_is_regular(output);
}

const char *maker_problem(const struct maker *maker, const char *output)
{
	const char *log = beside(maker->region, output, "logs");

	for (char *rest = file_read(maker->region, log, SIZE_MAX, nullptr); rest;) {
		const char *line = strsep(&rest, "\n");

		if (strstr(line, ": ") && !strstr(line, "warning") && !text_ends_with(line, ":"))
			return region_printf(maker->region, "%.300s (see %s)", line, log);
	}
	return region_printf(maker->region, "its command failed (see %s)", log);
}

struct words maker_link_as(struct region *region, const struct words *argv, bool dynamic,
                           bool stripped)
{
	struct words link = {};

	VEC_EACH (word, argv) {
		if (!TEXT_IS(*word, "-static", "--static", "-static-pie", "-pie", "-s", "-Wl,-s",
		             "-Wl,--strip-all", "-Wl,--no-dynamic-linker"))
			words_add(region, &link, *word);
	}
	/* musl-gcc names a loader even in a static link, and these linkers take it at its word. */
	if (!dynamic &&
	    (words_contain(argv, "-fuse-ld=lld") || words_contain(argv, "-fuse-ld=mold")))
		words_add(region, &link, "-Wl,--no-dynamic-linker");
	WORDS_ADD(region, &link, dynamic ? "-no-pie" : "-static", stripped ? "-s" : nullptr);
	return link;
}

const char *maker_compile(const struct maker *maker, const char *output, const char *const *sources,
                          const char *const *flags)
{
	struct region *region = maker->region;
	const struct config *config = maker->job->config;
	struct recipe recipe = { .output = output };

	words_add(region, &recipe.inputs, maker_source(maker, "stop.h"));
	bool links = !text_in_list("-c", flags) && !text_in_list("-E", flags);
	words_add_all(region, &recipe.argv, &maker->job->capture->toolchain->cc);
	words_add_all(region, &recipe.argv, &config->cflags);
	WORDS_ADD(region, &recipe.argv, "-std=gnu11", "-O2", "-w", "-fno-lto", "-o", output);
	for (; *sources; sources++) {
		words_add(region, &recipe.inputs, maker_source(maker, *sources));
		words_add(region, &recipe.argv, maker_source(maker, *sources));
	}
	words_add_list(region, &recipe.argv, flags);
	if (links) {
		words_add_all(region, &recipe.argv, &config->ldflags);
		recipe.argv =
			maker_link_as(region, &recipe.argv, !text_in_list("-static", flags), true);
	}
	maker_add(maker, &recipe);
	if (maker_made(maker, output))
		return output;
	diag_error(maker->diag, IN_FILE(config->path), "cannot make the benchmark's %s: %s",
	           path_base(output), maker_problem(maker, output));
	return nullptr;
}
