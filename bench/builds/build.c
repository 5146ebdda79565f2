#include "builds/build.h"

#include "base/file.h"
#include "builds/classic.h"
#include "cli/passes.h"
#include "cli/work.h"
#include "target/stop.h"

#include <stdint.h>
#include <string.h>

const char *const build_names[PEER + 1] = {
	[CRUNCHED] = "crunched", [HUGE_PAGE] = "huge-page",       [NO_ARENA] = "no-arena",
	[NO_ORDER] = "no-order", [CLASSIC] = "classic",           [CLASSIC_HUGE] = "classic-huge",
	[STATIC] = "static",     [STATIC_ARENA] = "static-arena", [DYNAMIC] = "dynamic",
};

const char *build_folder_name(struct region *region, const struct build *build)
{
	return region_printf(region, "%s%s", build->name, build->stopped ? STOPPED_SUFFIX : "");
}

/* A build with a huge page has the files of the one without. */
static enum build_kind made_as(const struct build *build)
{
	return build->kind == HUGE_PAGE      ? CRUNCHED
	       : build->kind == CLASSIC_HUGE ? CLASSIC
	                                     : build->kind;
}

static bool is_crunched(const struct build *build)
{
	return made_as(build) == CRUNCHED || build->kind == NO_ARENA || build->kind == NO_ORDER;
}

static const char *made_in(const struct maker *maker, const struct build *build)
{
	return build_folder_name(
		maker->region,
		&(struct build){ .name = build_names[made_as(build)], .stopped = build->stopped });
}

static const char *build_place(const struct maker *maker, const struct build *build,
                               const char *name)
{
	return maker_path(maker, made_in(maker, build), name);
}

void build_add(const struct maker *maker, struct build *build, const struct config_name *name,
               const char *file)
{
	bool knows_aliases = is_crunched(build) || build->kind == PEER;
	struct region *region = maker->region;
	struct build_entry entry = { .name = name, .file = file };

	if (name->args.count && !knows_aliases)
		entry.wrapped = maker->job->config->programs.items[name->program].name;
	VEC_PUSH(region, &build->entries, entry);
	map_put(region, &build->by_name, name->name, region_copy(region, &entry, sizeof(entry)));
}

const struct build_entry *build_find(const struct build *build, const char *name)
{
	return map_get(&build->by_name, name);
}

/* Links the runtime's own arena into the programs that have it when they are crunched. */
static bool add_arena(const struct maker *maker, struct link_line *lines)
{
	struct region *region = maker->region;
	const struct layout *layout = passes_plan(region, maker->diag, maker->job);
	const char *runtime = path_join(region, maker->job->options.work, "runtime");
	const char *glue = maker_compile(maker, maker_path(maker, "parts", "arena.o"),
	                                 LIST_OF("arena.c"), LIST_OF("-c", "-ffunction-sections"));

	for (size_t i = 0; layout && glue && i < maker->job->config->programs.count; i++) {
		struct words args = {};

		if (!layout->sharing->graph->programs.items[i].has_arena)
			continue;
		WORDS_ADD(region, &args, glue, path_join(region, runtime, "arena.c.o"),
		          path_join(region, runtime, "say.c.o"),
		          path_join(region, runtime, "machine.S.o"),
		          "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free",
		          "-Wl,--wrap=aligned_alloc,--wrap=memalign,--wrap=posix_memalign",
		          "-Wl,--wrap=malloc_usable_size");
		words_add_all(region, &args, &lines[i].args);
		lines[i].args = args;
	}
	return layout && glue;
}

static bool add_stop(const struct maker *maker, struct link_line *lines)
{
	const char *stop =
		maker_compile(maker, maker_path(maker, "parts", "stop.o"), LIST_OF("stop.c"),
	                      LIST_OF("-c", "-ffunction-sections", "-fdata-sections"));

	for (size_t i = 0; stop && i < maker->job->config->programs.count; i++) {
		struct words args = {};

		WORDS_ADD(maker->region, &args, stop, "-Wl,--wrap=main");
		words_add_all(maker->region, &args, &lines[i].args);
		lines[i].args = args;
	}
	return stop != nullptr;
}

/* The programs' link lines, with what the build adds. */
static struct link_line *lines_for(const struct maker *maker, const struct build *build)
{
	struct link_line *lines = region_copy(maker->region, maker->job->capture->lines,
	                                      maker->job->config->programs.count * sizeof(*lines));

	return (build->kind != STATIC_ARENA || add_arena(maker, lines)) &&
	                       (!build->stopped || add_stop(maker, lines))
	               ? lines
	               : nullptr;
}

static struct job_options crunch_options(const struct maker *maker, const struct build *build)
{
	struct job_options options = maker->job->options;

	options.output = build_place(maker, build, path_base(options.output));
	options.work =
		region_printf(maker->region, "%s.work", path_folder(maker->region, options.output));
	options.no_arena |= made_as(build) != CRUNCHED;
	options.no_ordering = build->kind == NO_ORDER;
	return options;
}

static bool make_crunch(const struct maker *maker, struct build *build, struct link_line *lines)
{
	struct job_options options = crunch_options(maker, build);
	bool quiet = maker->diag->quiet;

	build->box = options.output;
	if (!file_make_folders(maker->region, maker->diag,
	                       path_folder(maker->region, build->box)) ||
	    !file_make_folders(maker->region, maker->diag, options.work))
		return false;
	/* The warnings are for crunchgen build to give, once. */
	maker->diag->quiet = true;
	struct job job = { options, maker->job->config,
		           &(struct capture){ maker->job->capture->toolchain, lines } };
	bool ok = passes_link(maker->region, maker->diag, &job);
	maker->diag->quiet = quiet;
	return ok;
}

static void link_alone(const struct maker *maker, const struct build *build,
                       const struct link_line *line, const char *output, bool stripped)
{
	struct recipe recipe = { .output = output, .folder = line->folder };

	words_add_all(maker->region, &recipe.argv, &line->driver);
	words_add_all(maker->region, &recipe.argv, &line->args);
	WORDS_ADD(maker->region, &recipe.argv, "-Wl,--gc-sections", "-o", output);
	recipe.argv = maker_link_as(maker->region, &recipe.argv, build->kind == DYNAMIC, stripped);
	maker_add(maker, &recipe);
}

static bool make_separate(const struct maker *maker, const struct build *build,
                          const struct link_line *lines)
{
	const struct config *config = maker->job->config;

	for (size_t i = 0; i < config->programs.count; i++)
		link_alone(maker, build, &lines[i],
		           build_place(maker, build, config->programs.items[i].name), true);
	return jobs_run(maker->jobs);
}

static bool has_stop(const char *path)
{
	struct region *scratch = region_new();
	size_t size;
	const char *bytes = file_read(scratch, path, SIZE_MAX, &size);
	bool found = bytes && memmem(bytes, size, STOP_MARK, strlen(STOP_MARK));

	region_free(scratch);
	return found;
}

/*
 * Which programs reach the stop, learnt by linking each alone. One with an entry point or a wrapped
 * main of its own does not, and would really run: it gets its real line back, and no entry.
 */
static const bool *find_stoppable(const struct maker *maker, const struct build *build,
                                  struct link_line *lines)
{
	const struct config *config = maker->job->config;
	enum build_kind kind = config->libs_so.count         ? DYNAMIC
	                       : build->kind == STATIC_ARENA ? STATIC_ARENA
	                                                     : STATIC;
	const struct build alone = { .name = build_names[kind], .kind = kind, .stopped = true };
	bool *stops = REGION_ARRAY(maker->region, bool, config->programs.count);

	if (!make_separate(maker, &alone, lines))
		return nullptr;
	for (size_t i = 0; i < config->programs.count; i++) {
		stops[i] = has_stop(build_place(maker, &alone, config->programs.items[i].name));
		if (!stops[i])
			lines[i] = maker->job->capture->lines[i];
	}
	return stops;
}

static void add_entries(const struct maker *maker, struct build *build, const bool *stops)
{
	const struct config *config = maker->job->config;
	const char **files = REGION_ARRAY(maker->region, const char *, config->programs.count);

	for (size_t i = 0; i < config->programs.count; i++) {
		const char *name = config->programs.items[i].name;
		const char *file = build->box ? build->box : build_place(maker, build, name);

		if (stops && !stops[i])
			build->problem =
				region_printf(maker->region, "%s cannot be stopped at main", name);
		else if (!file_is_regular(file))
			build->problem = region_printf(maker->region, "%s does not link: %s", name,
			                               maker_problem(maker, file));
		else
			files[i] = file;
	}
	VEC_EACH (name, &config->names)
		if (files[name->program])
			build_add(maker, build, name, files[name->program]);
}

bool build_make(const struct maker *maker, struct build *build)
{
	struct link_line *lines = lines_for(maker, build);
	const bool *stops = nullptr;

	if (!lines || (build->stopped && !(stops = find_stoppable(maker, build, lines))))
		return false;
	if (made_as(build) == CLASSIC) {
		build->box =
			classic_make(maker, build, made_in(maker, build), false, &build->problem);
		if (!build->box)
			return true;
	} else if (!(is_crunched(build) ? make_crunch(maker, build, lines)
	                                : make_separate(maker, build, lines))) {
		return false;
	}
	if (build->stopped && build->box && !has_stop(build->box))
		build->problem = "its programs cannot be stopped at main";
	else
		add_entries(maker, build, stops);
	return true;
}

const char *build_twin(const struct maker *maker, const struct build *build,
                       const struct build_entry *entry)
{
	const char *twin = nullptr, *problem;

	if (is_crunched(build)) {
		struct job_options options = crunch_options(maker, build);

		twin = work_twin(maker->region, &options);
	} else if (made_as(build) == CLASSIC) {
		twin = classic_make(maker, build, made_in(maker, build), true, &problem);
	} else if (build->kind != PEER) {
		const struct link_line *lines = lines_for(maker, build);

		twin = region_printf(maker->region, "%s.twins/%s",
		                     path_folder(maker->region, entry->file),
		                     path_base(entry->file));
		if (lines)
			link_alone(maker, build, &lines[entry->name->program], twin, false);
	}
	return twin && maker_made(maker, twin) ? twin : entry->file;
}
