/* Every pass of a build, in order. Each takes what the earlier ones made, and changes none of it.
 */
#include "cli/passes.h"

#include "base/file.h"
#include "cli/work.h"
#include "deploy/manifest/manifest.h"
#include "inspect/size.h"
#include "link/emit/final.h"
#include "link/heat/heat.h"
#include "link/input/lto.h"

#include <string.h>

static bool dumps(const struct job *job, const char *stage)
{
	return job->options.dump && strcmp(job->options.dump, stage) == 0;
}

bool passes_start(struct region *region, struct diag *diag, struct job *job,
                  const char *config_path)
{
	struct job_options *options = &job->options;

	/* config: the programs, their names, and where they come from. */
	job->config = config_read(region, diag, config_path);
	if (!job->config || !job_choose_output(diag, job))
		return false;
	options->work = work_open(region, diag, options->output, options->work);
	return options->work && passes_capture(region, diag, job);
}

bool passes_capture(struct region *region, struct diag *diag, struct job *job)
{
	const struct config *config = job->config;
	const char *work = job->options.work;

	/* toolchain: the compiler, with its libc. */
	const struct toolchain *toolchain = toolchain_open(region, diag, config, work);
	if (!toolchain)
		return false;

	/* package: each package built in a private copy, with a record of every link. */
	const struct packages *packages =
		package_build_all(region, diag, config, toolchain, work, job->options.jobs);
	if (!packages)
		return false;

	/* capture: plain sources and makefiles built too, and one link line for each program. */
	job->capture =
		capture_run(region, diag, config, toolchain, packages, work, job->options.jobs);
	return job->capture != nullptr;
}

/* Optimised code may want other members than its sources did, so LTO means resolving again. */
static const struct resolution *resolve_one(const struct job *job, struct drivers *drivers,
                                            struct resolver *resolver, size_t index)
{
	const struct pool *pool = drivers->pool;
	const char *name = job->config->programs.items[index].name;
	const struct link_line *line = &job->capture->lines[index];

	diag_progress(pool->diag, index, job->config->programs.count, name);
	if (dumps(job, "capture"))
		printf("%s: cd %s && %s %s\n", name, text_quote(pool->region, line->folder),
		       words_quote(pool->region, &line->driver),
		       words_quote(pool->region, &line->args));

	/* input: the line as the linker would see it, and its objects cut into pieces. */
	const struct link *link = link_load(drivers, name, line);

	/* resolve: the archive members that it pulls, and the definition of each name. */
	const struct resolution *resolution = link ? resolve_program(resolver, link) : nullptr;
	if (resolution && resolution->needs_lto) {
		link = lto_compile(drivers, link);
		resolution = link ? resolve_program(resolver, link) : nullptr;
	}
	if (resolution && dumps(job, "resolve"))
		resolve_dump(stdout, pool->model, resolution);
	return resolution;
}

static const struct layout *plan(struct region *region, struct diag *diag, const struct job *job,
                                 struct pool *pool)
{
	const struct config *config = job->config;
	const struct job_options *options = &job->options;
	size_t count = config->programs.count;
	struct drivers drivers = { .pool = pool,
		                   .dynamic = config->libs_so.count > 0,
		                   .work = options->work };
	struct resolver *resolver = resolver_new(pool);
	const struct resolution **resolutions =
		REGION_ARRAY(region, const struct resolution *, count);

	for (size_t i = 0; i < count; i++)
		if (!(resolutions[i] = resolve_one(job, &drivers, resolver, i)))
			return nullptr;

	/* target: one machine, toolchain and page size that suit them all, and its runtime. */
	const struct target *target =
		target_derive(region, diag, resolutions, count, drivers.dynamic);
	const struct runtime *runtime =
		target ? runtime_load(pool, target, options->work, options->jobs) : nullptr;
	if (!runtime)
		return nullptr;

	/* bind and reach: where each relocation leads, and the pieces that each program gets to. */
	diag_progress(diag, 0, 0, "sharing");
	struct reach_options reaching = { config, target, runtime,
		                          .wants_arena = !options->no_arena && !config->no_arena };
	const struct graph *graph =
		reach_run(region, diag, pool->model, resolutions, count, &reaching);
	if (!graph)
		return nullptr;

	/* share: one unit for each set of equal pieces. */
	const struct sharing *sharing = share_run(region, graph);
	if (dumps(job, "share"))
		share_dump(stdout, sharing);

	/* heat: how likely a run is to touch each piece, guessed, and then corrected by a profile.
	 */
	float *heat = heat_estimate(region, graph);
	if (config->profile) {
		stamp_add(region, &pool->stamp, config->profile);
		const struct profile *profile =
			profile_read(region, diag, config->profile_place, config->profile);
		if (!profile)
			return nullptr;
		heat_apply(region, graph, profile, heat);
	}

	/* layout: a place for each unit, and the tables that the entry reads. */
	struct layout_options placing = { .config = config,
		                          .own_name = path_base(options->output),
		                          .heat = heat,
		                          .link_order = options->no_ordering };
	const struct layout *layout = layout_run(region, diag, sharing, &placing);
	if (layout && dumps(job, "layout"))
		layout_dump(stdout, layout);
	return layout;
}

static bool write_output(struct region *region, struct diag *diag, const struct job *job,
                         const struct layout *layout)
{
	const struct job_options *options = &job->options;
	const struct graph *graph = layout->sharing->graph;
	struct final_paths paths = { options->work, work_twin(region, options),
		                     work_stripped(region, options->work), options->output };
	struct manifest manifest = job_manifest(region, job);
	size_t size;
	const char *encoded = manifest_encode(region, &manifest, &size);

	/* emit: one object with everything in its place, for the system's linker to finish. */
	diag_progress(diag, 0, 0, "linking");
	const struct emitted *emitted = emit_run(region, diag, layout, encoded, size,
	                                         path_join(region, options->work, "crunch.o"));
	if (!emitted || !final_link(region, diag, graph, emitted, &paths, options->jobs))
		return false;

	/* inspect: what the binary will look for outside itself, and where its bytes are. */
	reach_warn(region, diag, graph);
	return size_write(region, diag, layout, job->config, paths.stripped,
	                  size_path(region, options->work));
}

bool passes_link(struct region *region, struct diag *diag, const struct job *job)
{
	bool fresh = work_is_fresh(region, job);

	if (fresh && !job->options.dump)
		return true;
	struct pool *pool = pool_new(region, diag);
	const struct layout *layout = plan(region, diag, job, pool);
	bool ok = layout && (fresh || (work_may_write(region, diag, &job->options) &&
	                               write_output(region, diag, job, layout) &&
	                               work_note_fresh(region, diag, job, &pool->stamp)));
	diag_progress_end(diag);
	return ok;
}

const struct layout *passes_plan(struct region *region, struct diag *diag, const struct job *job)
{
	const struct layout *layout = plan(region, diag, job, pool_new(region, diag));

	diag_progress_end(diag);
	return layout;
}
