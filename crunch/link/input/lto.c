/*
 * Objects for link-time optimisation hold no code, and do not even show their symbols in the usual
 * way. So such a program is really linked alone. We keep the objects that the optimiser generates,
 * and the linker's list of what it loaded: it pulls members for references that optimising then
 * removes, and those members stay, with their constructors.
 */
#include "link/input/lto.h"

#include "base/file.h"
#include "base/process.h"

#include <dirent.h>
#include <stdint.h>
#include <string.h>

#define CLANG_OBJECT "code.o"

static struct words link_command(struct region *region, const struct drivers *drivers,
                                 const struct link *link, const char *folder)
{
	struct words argv = {};
	const char *object = path_join(region, folder, CLANG_OBJECT);

	words_add_all(region, &argv, &link->line->driver);
	if (link->call.clang)
		words_add(region, &argv, "-flto");
	/* With a cache, gcc would leave the generated objects there. */
	VEC_EACH (arg, &link->call.driver_args)
		if (!text_after(*arg, "-flto-incremental"))
			words_add(region, &argv, *arg);
	WORDS_ADD(region, &argv, drivers->dynamic ? "-no-pie" : "-static", "-ffunction-sections",
	          "-fdata-sections", "-Wl,--trace,--trace", "-o",
	          path_join(region, folder, "alone"));
	if (link->call.clang)
		WORDS_ADD(region, &argv, "-Xlinker",
		          region_printf(region, "-plugin-opt=obj-path=%s", object));
	else
		WORDS_ADD(region, &argv, "-save-temps", "-frandom-seed=0");
	return argv;
}

static int is_generated(const struct dirent *entry)
{
	return text_after(entry->d_name, CLANG_OBJECT) ||
	       text_ends_with(entry->d_name, ".ltrans.o") ||
	       text_ends_with(entry->d_name, ".lto.o");
}

static struct words list_generated(struct region *region, const char *folder)
{
	struct words paths = {};
	struct dirent **entries;
	int count = scandir(folder, &entries, is_generated, versionsort);

	for (int i = 0; i < count; i++) {
		words_add(region, &paths, path_join(region, folder, entries[i]->d_name));
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	return paths;
}

static bool generate(struct drivers *drivers, const struct link *link, const char *folder)
{
	struct region *region = drivers->pool->region;
	struct diag *diag = drivers->pool->diag;
	const char *stamp_path = path_join(region, folder, "stamp");
	struct process process = { .argv = link_command(region, drivers, link, folder),
		                   .folder = link->line->folder,
		                   .log = path_join(region, folder, "log"),
		                   .trace = trace_new(region, path_join(region, folder, "trace")) };
	struct stamp stamp = {};

	if (stamp_is_fresh(region, stamp_path, &process.argv))
		return true;
	stamp_add_command(region, &stamp, &link->line->driver);
	VEC_EACH (input, &link->inputs) {
		const struct archive *archive = input->file ? input->file->archive : nullptr;

		if (input->file)
			stamp_add(region, &stamp, input->file->path);
		for (size_t i = 0; archive && archive->thin && i < archive->members.count; i++)
			stamp_add(region, &stamp,
			          path_join(region, path_folder(region, archive->path),
			                    archive->members.items[i].name));
	}
	diag_progress(diag, 0, 0, region_printf(region, "optimising %s", link->program));
	if (!file_remove_tree(diag, folder) || !file_make_folders(region, diag, folder) ||
	    !process_run(region, diag, link->line->place,
	                 region_printf(region, "link-time optimisation of %s", link->program),
	                 &process))
		return false;
	stamp_add_trace(region, &stamp, process.trace, folder);
	struct words generated = list_generated(region, folder);
	VEC_EACH (path, &generated)
		stamp_add(region, &stamp, *path);
	return stamp_write(region, diag, &stamp, stamp_path, &process.argv);
}

/* The input that is this file, or one like those that the driver adds. */
static struct link_input input_for(const struct link *link, const struct input_file *file)
{
	VEC_EACH (input, &link->inputs)
		if (input->file == file)
			return *input;
	return (struct link_input){ .file = file };
}

/* Null if the name is not that of exactly one member. A later search of the archive settles it. */
static const struct input_file *member_named(struct pool *pool, struct archive *archive,
                                             const char *name)
{
	size_t found = 0, matches = 0;

	for (size_t i = 0; i < archive->members.count; i++)
		if (strcmp(archive->members.items[i].name, name) == 0)
			found = i, matches++;
	const struct object *object = matches == 1 ? pool_member(pool, archive, found) : nullptr;
	return object ? region_copy(pool->region,
	                            &(struct input_file){ .path = object->name, .object = object },
	                            sizeof(struct input_file))
	              : nullptr;
}

/* A line of the linker's list is FILE, ARCHIVE(MEMBER) or (ARCHIVE)MEMBER. Others give no file. */
static struct link_input read_line(struct pool *pool, const struct link *link, char *line,
                                   bool *is_member)
{
	const char *path = path_join(pool->region, link->line->folder, line), *member = nullptr;

	if (!file_is_regular(path)) {
		char *mark = *line == '('                ? strrchr(line, ')')
		             : text_ends_with(line, ")") ? strrchr(line, '(')
		                                         : nullptr;

		if (!mark)
			return (struct link_input){};
		if (*line != '(')
			line[strlen(line) - 1] = '\0';
		path = path_join(pool->region, link->line->folder,
		                 region_copy(pool->region, line + (*line == '('),
		                             mark - line - (*line == '(')));
		member = mark + 1;
	}
	const struct input_file *file = file_is_regular(path) ? pool_open(pool, path) : nullptr;
	struct link_input input = input_for(link, file);
	*is_member = member != nullptr;
	if (member)
		return (struct link_input){
			.file = file && file->archive ? member_named(pool, file->archive, member)
			                              : nullptr,
			.own = input.whole
		};
	return file && file->object ? input : (struct link_input){};
}

/* The objects that the linker loaded before it optimised. Returns where it put the generated ones.
 */
static size_t add_loaded(struct pool *pool, const struct link *link, const char *folder,
                         struct link *result)
{
	char *rest =
		file_read(pool->region, path_join(pool->region, folder, "log"), SIZE_MAX, nullptr);
	size_t position = 0;
	bool found = false, is_member;

	for (char *line; (line = strsep(&rest, "\n")) && !path_is_under(line, folder);) {
		struct link_input input = read_line(pool, link, line, &is_member);

		if (!input.file)
			continue;
		VEC_PUSH(pool->region, &result->inputs, input);
		bool is_optimised =
			input.file->object->lto || input.file->object->fat_lto & link->fat_lto;
		if (!found && !is_member)
			position = result->inputs.count;
		found |= is_optimised;
	}
	return position;
}

struct link *lto_compile(struct drivers *drivers, const struct link *link)
{
	struct pool *pool = drivers->pool;
	struct region *region = pool->region;
	const char *folder = region_printf(region, "%s/lto/%s", drivers->work, link->program);
	struct link *result = region_copy(region, link, sizeof(*link)), loaded = {};
	unsigned errors = pool->diag->errors;

	if (!generate(drivers, link, folder))
		return nullptr;
	stamp_include(region, &pool->stamp, path_join(region, folder, "stamp"));
	struct words generated = list_generated(region, folder);
	size_t position = add_loaded(pool, link, folder, &loaded);
	result->inputs = (typeof(result->inputs)){};
	result->optimised = true;
	for (size_t i = 0; i < loaded.inputs.count; i++) {
		VEC_PUSH(region, &result->inputs, loaded.inputs.items[i]);
		for (size_t j = 0; i + 1 == position + !position && j < generated.count; j++)
			VEC_PUSH(region, &result->inputs,
			         (struct link_input){ .file = pool_open(pool, generated.items[j]),
			                              .own = true,
			                              .generated = true });
	}
	/* The generated code may call functions that the sources never named, such as memcpy. */
	VEC_PUSH(region, &result->inputs, (struct link_input){ .kind = INPUT_START_GROUP });
	VEC_EACH (input, &link->inputs)
		if (input->file && input->file->archive)
			VEC_PUSH(region, &result->inputs,
			         (struct link_input){ .file = input->file });
	return pool->diag->errors == errors ? result : nullptr;
}
