#include "pipeline/pipeline.h"

#include "base/file.h"
#include "link/final.h"
#include "load/lto.h"
#include "profile/heat.h"
#include "report/size.h"

#include <string.h>

struct run {
	struct arena *arena;
	struct diag *diag;
	const struct config *config;
	const struct capture *capture;
	const struct pipeline_options *options;
	struct pool *pool;
};

static bool dumps(const struct run *run, const char *stage)
{
	return run->options->dump && strcmp(run->options->dump, stage) == 0;
}

static const struct resolution *resolve_one(struct run *run, struct drivers *drivers,
                                            struct resolver *resolver, size_t index)
{
	const char *name = run->config->programs.items[index].name;
	const struct link_line *line = &run->capture->lines[index];

	diag_progress(run->diag, index, run->config->programs.count, name);
	if (dumps(run, "capture"))
		printf("%s: cd %s && %s %s\n", name, text_quote(run->arena, line->folder),
		       words_quote(run->arena, &line->driver),
		       words_quote(run->arena, &line->args));
	const struct link *link = link_load(drivers, name, line);
	const struct resolution *resolution = link ? resolve_program(resolver, link) : nullptr;
	if (resolution && resolution->needs_lto) {
		link = lto_compile(drivers, link);
		resolution = link ? resolve_program(resolver, link) : nullptr;
	}
	if (resolution && dumps(run, "resolve"))
		resolve_dump(stdout, run->pool->model, resolution);
	return resolution;
}

static const float *find_heat(struct run *run, const struct graph *graph)
{
	const struct config *config = run->config;
	float *heat = heat_estimate(graph);

	if (!config->profile)
		return heat;
	stamp_add(run->arena, &run->pool->stamp, config->profile);
	const struct profile *profile =
		profile_read(run->arena, run->diag, config->profile_place, config->profile);
	if (profile)
		heat_apply(graph, profile, heat);
	return profile ? heat : nullptr;
}

static const struct layout *plan(struct run *run)
{
	const struct config *config = run->config;
	const struct pipeline_options *options = run->options;
	size_t count = config->programs.count;
	struct drivers drivers = { .pool = run->pool,
		                   .dynamic = config->libs_so.count > 0,
		                   .work = options->work };

	/* load and resolve: each program's lone link, with its members and definitions. */
	struct resolver *resolver = resolver_new(run->pool);
	const struct resolution **resolutions =
		ARENA_ARRAY(run->arena, const struct resolution *, count);
	for (size_t i = 0; i < count; i++)
		if (!(resolutions[i] = resolve_one(run, &drivers, resolver, i)))
			return nullptr;

	/* target: one machine, toolchain and page size that suit them all, and a runtime built for
	 * it. */
	const struct target *target =
		target_derive(run->arena, run->diag, resolutions, count, drivers.dynamic);
	struct reach_options reach = {
		.config = config,
		.target = target,
		.runtime = target ? runtime_load(run->pool, target, options->work, options->jobs)
		                  : nullptr,
		.arena = !options->no_arena && !config->no_arena,
	};

	/* reach: the pieces that each program can get to, and where each relocation leads. */
	diag_progress(run->diag, 0, 0, "sharing");
	const struct graph *graph =
		reach.runtime ? reach_run(run->pool->model, run->diag, resolutions, count, &reach)
			      : nullptr;
	if (!graph)
		return nullptr;

	/* share: one unit for each set of equal pieces. */
	const struct sharing *sharing = share_run(graph);
	if (dumps(run, "share"))
		share_dump(stdout, sharing);

	/* profile and layout: how hot each piece is, and where each unit goes. */
	struct layout_options placing = { .config = config,
		                          .own_name = path_base(options->output),
		                          .heat = find_heat(run, graph),
		                          .link_order = options->no_ordering };
	const struct layout *layout =
		placing.heat ? layout_run(run->diag, sharing, &placing) : nullptr;
	if (layout && dumps(run, "layout"))
		layout_dump(stdout, layout);
	return layout;
}

static struct manifest describe(const struct run *run)
{
	struct manifest manifest = { .binary = path_base(run->options->output) };

	VEC_EACH (name, &run->config->names)
		VEC_PUSH(run->arena, &manifest.names,
		         (struct manifest_name){
				 name->name, name->folder, name->name[0] == '-',
				 name->args.count ? run->config->programs.items[name->program].name
						  : nullptr });
	for (size_t i = 0; i < run->config->programs.count; i++) {
		const char *package = run->capture->lines[i].package;

		if (package && !words_contain(&manifest.packages, package))
			words_add(run->arena, &manifest.packages, package);
	}
	return manifest;
}

/* Everything that the output depends on, other than the files that the stages read. */
static struct words key_of(const struct run *run)
{
	static const char *const environment[] = { "LIBRARY_PATH", "COMPILER_PATH",
		                                   "GCC_EXEC_PREFIX", "REALGCC" };
	const struct config *config = run->config;
	const struct pipeline_options *options = run->options;
	struct arena *arena = run->arena;
	struct words key = {};

	WORDS_ADD(arena, &key, path_absolute(arena, options->output), path_of_tools(arena),
	          options->no_arena || config->no_arena ? "" : "arena",
	          options->no_ordering ? "" : "ordering", config->libs_so.count ? "dynamic" : "",
	          config->profile ? path_absolute(arena, config->profile) : "");
	for (size_t i = 0; i < COUNT_OF(environment); i++) {
		const char *value = getenv(environment[i]);

		words_add(arena, &key, value ? value : "");
	}
	for (size_t i = 0; i < config->programs.count; i++) {
		const struct link_line *line = &run->capture->lines[i];

		WORDS_ADD(arena, &key, config->programs.items[i].name,
		          config->programs.items[i].privileged ? "privileged" : "", line->folder,
		          line->package ? line->package : "", words_quote(arena, &line->driver),
		          words_quote(arena, &line->args));
	}
	VEC_EACH (name, &config->names)
		WORDS_ADD(arena, &key, name->name, config->programs.items[name->program].name,
		          name->folder, words_quote(arena, &name->args));
	return key;
}

static const char *stamp_path(const struct run *run)
{
	return path_join(run->arena, run->options->work, "crunch.stamp");
}

/* The output's own times change whenever a link to it is made, so it is compared by content. */
static bool is_up_to_date(const struct run *run, const struct words *key)
{
	return stamp_is_fresh(run->arena, stamp_path(run), key) &&
	       file_same_contents(run->arena, pipeline_stripped(run->arena, run->options->work),
	                          run->options->output);
}

static bool write_output(struct run *run, const struct layout *layout, const struct words *key)
{
	struct arena *arena = run->arena;
	const struct pipeline_options *options = run->options;
	const struct graph *graph = layout->sharing->graph;
	struct stamp *stamp = &run->pool->stamp;
	struct final_paths paths = { options->work, pipeline_twin(arena, options),
		                     pipeline_stripped(arena, options->work), options->output };
	struct manifest manifest = describe(run);

	/* If its twin is here, this work folder has made the output, though it may be damaged now.
	 */
	bool is_earlier = file_is_regular(paths.twin) ||
	                  manifest_read(arena, &(struct diag){}, options->output);
	if (!output_may_replace(run->diag, options->output, "binary", is_earlier, nullptr))
		return false;

	/* emit and link: one object with everything in its place, for the linker to finish. */
	diag_progress(run->diag, 0, 0, "linking");
	const struct emitted *emitted =
		emit_run(run->diag, layout, &manifest, path_join(arena, options->work, "crunch.o"));
	if (!emitted || !final_link(run->diag, graph, emitted, &paths, options->jobs))
		return false;

	/* report: what the binary will look for outside itself, and where its bytes are. */
	reach_warn(run->diag, graph);
	if (!size_write(run->diag, layout, run->config, paths.stripped,
	                size_path(arena, options->work)))
		return false;
	stamp_add(arena, stamp, path_join(arena, path_of_tools(arena), "crunchgen"));
	stamp_add(arena, stamp, paths.twin);
	stamp_add(arena, stamp, paths.stripped);
	stamp_add(arena, stamp, size_path(arena, options->work));
	return stamp_write(arena, run->diag, stamp, stamp_path(run), key);
}

bool pipeline_crunch(struct arena *arena, struct diag *diag, const struct config *config,
                     const struct capture *capture, const struct pipeline_options *options)
{
	struct run run = { arena, diag, config, capture, options, pool_new(arena, diag) };
	struct words key = key_of(&run);
	bool fresh = is_up_to_date(&run, &key);

	if (fresh && !options->dump)
		return true;
	const struct layout *layout = plan(&run);
	bool ok = layout && (fresh || write_output(&run, layout, &key));
	diag_progress_end(diag);
	return ok;
}

const struct layout *pipeline_plan(struct arena *arena, struct diag *diag,
                                   const struct config *config, const struct capture *capture,
                                   const struct pipeline_options *options)
{
	const struct layout *layout =
		plan(&(struct run){ arena, diag, config, capture, options, pool_new(arena, diag) });

	diag_progress_end(diag);
	return layout;
}
