#include "load/lto.h"

#include "base/file.h"
#include "base/process.h"

#include <dirent.h>
#include <string.h>

#define CLANG_OBJECT "code.o"

static struct words link_command(struct arena *arena, const struct drivers *drivers,
                                 const struct link *link, const char *folder)
{
	struct words argv = {};
	const char *object = path_join(arena, folder, CLANG_OBJECT);

	words_add_all(arena, &argv, &link->line->driver);
	if (link->call.clang)
		words_add(arena, &argv, "-flto");
	/* With a cache, gcc would leave the generated objects there. */
	VEC_EACH (arg, &link->call.driver_args)
		if (!text_after(*arg, "-flto-incremental"))
			words_add(arena, &argv, *arg);
	WORDS_ADD(arena, &argv, drivers->dynamic ? "-no-pie" : "-static", "-ffunction-sections",
	          "-fdata-sections", "-o", path_join(arena, folder, "alone"));
	if (link->call.clang)
		WORDS_ADD(arena, &argv, "-Xlinker",
		          arena_printf(arena, "-plugin-opt=obj-path=%s", object));
	else
		WORDS_ADD(arena, &argv, "-save-temps", "-frandom-seed=0");
	return argv;
}

static int is_generated(const struct dirent *entry)
{
	return text_after(entry->d_name, CLANG_OBJECT) ||
	       text_ends_with(entry->d_name, ".ltrans.o") ||
	       text_ends_with(entry->d_name, ".lto.o");
}

static struct words list_generated(struct arena *arena, const char *folder)
{
	struct words paths = {};
	struct dirent **entries;
	int count = scandir(folder, &entries, is_generated, versionsort);

	for (int i = 0; i < count; i++) {
		words_add(arena, &paths, path_join(arena, folder, entries[i]->d_name));
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	return paths;
}

static bool generate(struct drivers *drivers, const struct link *link, const char *folder)
{
	struct arena *arena = drivers->pool->arena;
	struct diag *diag = drivers->pool->diag;
	const char *stamp_path = path_join(arena, folder, "stamp");
	struct process process = { .argv = link_command(arena, drivers, link, folder),
		                   .folder = link->line->folder,
		                   .log = path_join(arena, folder, "log"),
		                   .trace = trace_new(arena, path_join(arena, folder, "trace")) };
	struct stamp stamp = {};

	if (stamp_is_fresh(arena, stamp_path, &process.argv))
		return true;
	stamp_add_command(arena, &stamp, &link->line->driver);
	VEC_EACH (input, &link->inputs) {
		const struct archive *archive = input->file ? input->file->archive : nullptr;

		if (input->file)
			stamp_add(arena, &stamp, input->file->path);
		for (size_t i = 0; archive && archive->thin && i < archive->members.count; i++)
			stamp_add(arena, &stamp,
			          path_join(arena, path_folder(arena, archive->path),
			                    archive->members.items[i].name));
	}
	diag_progress(diag, 0, 0, arena_printf(arena, "optimising %s", link->program));
	if (!file_remove_tree(diag, folder) || !file_make_folders(arena, diag, folder) ||
	    !process_run(arena, diag, link->line->place,
	                 arena_printf(arena, "link-time optimisation of %s", link->program),
	                 &process))
		return false;
	stamp_add_trace(arena, &stamp, process.trace, folder);
	struct words generated = list_generated(arena, folder);
	VEC_EACH (path, &generated)
		stamp_add(arena, &stamp, *path);
	return stamp_write(arena, diag, &stamp, stamp_path, &process.argv);
}

struct link *lto_compile(struct drivers *drivers, const struct link *link, size_t position)
{
	struct pool *pool = drivers->pool;
	struct arena *arena = pool->arena;
	const char *folder = arena_printf(arena, "%s/lto/%s", drivers->work, link->program);
	struct link *result = arena_copy(arena, link, sizeof(*link));

	if (!generate(drivers, link, folder))
		return nullptr;
	stamp_include(arena, &pool->stamp, path_join(arena, folder, "stamp"));
	struct words generated = list_generated(arena, folder);
	memset(&result->inputs, 0, sizeof(result->inputs));
	result->optimised = true;
	for (size_t i = 0; i < link->inputs.count; i++) {
		for (size_t j = 0; i == position && j < generated.count; j++) {
			const struct input_file *file = pool_open(pool, generated.items[j]);

			if (!file)
				return nullptr;
			VEC_PUSH(arena, &result->inputs,
			         (struct link_input){ .file = file, .own = true });
		}
		VEC_PUSH(arena, &result->inputs, link->inputs.items[i]);
	}
	return result;
}
