#include "link/emit/final.h"

#include "base/file.h"
#include "base/jobs.h"
#include "elf/executable.h"
#include "runtime/abi.h"

#include <string.h>

static const char script_text[] = {
#embed "../../../linker-scripts/static.ld" suffix(, 0)
};

struct final {
	struct region *region;
	struct diag *diag;
	const struct graph *graph;
	const struct final_paths *paths;
	bool frame_header;
};

/* Drops the lines that end with an "if PART" comment, for parts that are absent. */
static const char *write_script(struct final *final, const struct emitted *emitted)
{
	struct region *region = final->region;
	const char *path = path_join(region, final->paths->work, "crunch.ld");
	const struct {
		const char *comment;
		bool holds;
	} conditions[] = {
		{ "/* if data */", emitted->has_data },
		{ "/* if no-data */", !emitted->has_data },
		{ "/* if tls */", emitted->has_tls },
		{ "/* if exidx */", emitted->has_exidx },
		{ "/* if frames */", emitted->has_frames },
		{ "/* if frame-header */", final->frame_header },
	};
	struct words lines = {};

	char *text = region_strdup(region, script_text);
	for (const char *line; (line = strsep(&text, "\n"));) {
		for (size_t i = 0; i < COUNT_OF(conditions); i++)
			if (!conditions[i].holds && text_ends_with(line, conditions[i].comment))
				line = "";
		words_add(region, &lines, line);
	}
	text = words_join(region, &lines, "\n");
	return file_write(region, final->diag, path, text, strlen(text), 0666) ? path : nullptr;
}

static bool make_command(struct final *final, const struct emitted *emitted, struct words *argv)
{
	struct region *region = final->region;
	const struct target *target = final->graph->target;

	VEC_EACH (program, &final->graph->programs)
		final->frame_header |=
			emitted->has_frames &&
			(program->finds_frames || program->resolution->link->frame_header);
	words_add_all(region, argv, &target->link->call.toolchain);
	WORDS_ADD(region, argv, "-nostdlib", emitted->path, "-Wl,-X,--build-id=none",
	          final->frame_header ? "-Wl,--eh-frame-hdr" : "-Wl,--no-eh-frame-hdr");
	VEC_EACH (flag, &target->flags)
		WORDS_ADD(region, argv, "-Xlinker", *flag);
	if (target->dynamic) {
		/* These two functions run the chosen program's constructors and destructors. */
		WORDS_ADD(region, argv, "-no-pie", "-Wl,-z,noexecstack",
		          "-Wl,-e,crunch_start,-init,crunch_initialize,-fini,crunch_finalize");
		return true;
	}
	const char *script = write_script(final, emitted);
	/* musl-gcc names a dynamic linker even with -static, and lld would obey it. */
	WORDS_ADD(region, argv, "-static", "-Wl,--no-dynamic-linker,-z,norelro", "-Xlinker", "-T",
	          "-Xlinker", script);
	return script != nullptr;
}

static const char *find_fault(const struct final *final, const struct executable *executable)
{
	bool dynamic = final->graph->target->dynamic, stack_marked = false;
	unsigned loads = 0;
	size_t size;

	VEC_EACH (segment, &executable->segments) {
		if ((segment->p_flags & PF_W) && (segment->p_flags & PF_X))
			return "has a segment that is both writable and executable";
		loads += segment->p_type == PT_LOAD;
		stack_marked |= segment->p_type == PT_GNU_STACK;
	}
	if ((executable->interpreter != nullptr) != dynamic)
		return dynamic ? "names no dynamic loader" : "needs a dynamic loader";
	if (!stack_marked ||
	    (!dynamic && (loads != 2 || executable->segments.count > CRUNCH_MAX_HEADERS)))
		return "does not have the segments of our linker script";
	return executable_section(executable, MANIFEST_SECTION, &size) ? nullptr
	                                                               : "has lost its manifest";
}

static bool install(struct final *final, const char *path)
{
	const char *problem = "cannot be rewritten";
	const struct executable *executable =
		executable_mend_offsets(path) ? executable_open(final->region, path, &problem)
					      : nullptr;

	if (executable)
		problem = find_fault(final, executable);
	if (executable && !problem)
		return file_write(final->region, final->diag, final->paths->output,
		                  executable->bytes, executable->size, 0777);
	diag_error(final->diag, IN_FILE(path), "the linker's output is unusable: it %s", problem);
	diag_note(final->diag, "use GNU ld 2.36 or lld 14, or a later one");
	return false;
}

bool final_link(struct region *region, struct diag *diag, const struct graph *graph,
                const struct emitted *emitted, const struct final_paths *paths, unsigned jobs)
{
	struct final final = { region, diag, graph, paths, false };
	/* Linking twice needs no strip for the target, and the two run at once. */
	const char *outputs[] = { paths->twin, paths->stripped };
	struct jobs *pending = jobs_new(region, diag, jobs);
	struct words command = {};

	if (!make_command(&final, emitted, &command))
		return false;
	for (size_t i = 0; i < COUNT_OF(outputs); i++) {
		struct task task = { .what = "the final link" };
		struct process *process = &task.process;

		process->folder = graph->target->link->line->folder;
		process->log = region_printf(region, "%s.log", outputs[i]);
		words_add_all(region, &process->argv, &command);
		WORDS_ADD(region, &process->argv, "-o", outputs[i], i ? "-s" : nullptr);
		jobs_add(pending, &task);
	}
	return jobs_run(pending) && install(&final, outputs[1]);
}
