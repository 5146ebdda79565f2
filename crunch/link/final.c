#include "link/final.h"

#include "base/file.h"
#include "base/jobs.h"
#include "elf/segments.h"

#include <string.h>

static const char script_text[] = {
#embed "../../linker-scripts/static.ld" suffix(, 0)
};

struct linker {
	struct arena *arena;
	struct diag *diag;
	const struct graph *graph;
	const struct link *first; /* whose toolchain is used */
	const struct final_paths *paths;
	bool frame_header;
};

/* Drops the lines that end with an "if PART" comment, for parts that are absent. */
static const char *write_script(struct linker *linker, const struct emitted *emitted)
{
	struct arena *arena = linker->arena;
	const char *path = path_join(arena, linker->paths->work, "crunch.ld");
	const struct {
		const char *comment;
		bool holds;
	} conditions[] = {
		{ "/* if data */", emitted->has_data },
		{ "/* if no-data */", !emitted->has_data },
		{ "/* if tls */", emitted->has_tls },
		{ "/* if exidx */", emitted->has_exidx },
		{ "/* if frames */", emitted->has_frames },
		{ "/* if frame-header */", linker->frame_header },
	};
	struct words lines = {};

	char *text = arena_strdup(arena, script_text);
	for (const char *line; (line = strsep(&text, "\n"));) {
		for (size_t i = 0; i < COUNT_OF(conditions); i++)
			if (!conditions[i].holds && text_ends_with(line, conditions[i].comment))
				line = "";
		words_add(arena, &lines, line);
	}
	text = words_join(arena, &lines, "\n");
	return file_write(arena, linker->diag, path, text, strlen(text), 0666) ? path : nullptr;
}

static void add_once(struct arena *arena, struct words *words, const char *word)
{
	if (!words_contain(words, word))
		words_add(arena, words, word);
}

/* The libraries that any program uses, and the functions that run the chosen one's constructors. */
static void add_dynamic_args(struct linker *linker, struct words *argv)
{
	struct words libraries = {};

	WORDS_ADD(linker->arena, argv, "-no-pie",
	          "-Wl,-e,crunch_start,-init,crunch_initialize,-fini,crunch_finalize",
	          "-Wl,-z,noexecstack,--as-needed");
	VEC_EACH (program, &linker->graph->programs)
		VEC_EACH (file, &program->resolution->shared)
			add_once(linker->arena, &libraries, (*file)->path);
	words_add_all(linker->arena, argv, &libraries);
}

static bool make_command(struct linker *linker, const struct emitted *emitted, struct words *argv)
{
	struct arena *arena = linker->arena;
	struct words flags = {};

	VEC_EACH (program, &linker->graph->programs) {
		linker->frame_header |=
			emitted->has_frames &&
			(program->finds_frames || program->resolution->link->frame_header);
		VEC_EACH (flag, &program->resolution->link->final_flags)
			add_once(arena, &flags, *flag);
	}
	words_add_all(arena, argv, &linker->first->call.toolchain);
	WORDS_ADD(arena, argv, "-nostdlib", emitted->path, "-Wl,-X,--build-id=none",
	          linker->frame_header ? "-Wl,--eh-frame-hdr" : "-Wl,--no-eh-frame-hdr");
	VEC_EACH (flag, &flags)
		WORDS_ADD(arena, argv, "-Xlinker", *flag);
	if (linker->graph->dynamic) {
		add_dynamic_args(linker, argv);
		return true;
	}
	const char *script = write_script(linker, emitted);
	/* musl-gcc names a dynamic linker even with -static, and lld would obey it. */
	WORDS_ADD(arena, argv, "-static", "-Wl,--no-dynamic-linker,-z,norelro", "-Xlinker", "-T",
	          "-Xlinker", script);
	return script != nullptr;
}

static const char *find_fault(const struct linker *linker, const struct executable *executable)
{
	struct segments segments = executable_segments(linker->arena, executable);
	bool dynamic = linker->graph->dynamic, stack_marked = false;
	unsigned loads = 0;
	size_t size;

	VEC_EACH (segment, &segments) {
		if ((segment->p_flags & PF_W) && (segment->p_flags & PF_X))
			return "has a segment that is both writable and executable";
		loads += segment->p_type == PT_LOAD;
		stack_marked |= segment->p_type == PT_GNU_STACK;
	}
	if ((executable->interpreter != nullptr) != dynamic)
		return dynamic ? "names no dynamic loader" : "needs a dynamic loader";
	if (!stack_marked || (!dynamic && loads != 2))
		return "does not have the segments of our linker script";
	return executable_section(executable, MANIFEST_SECTION, &size) ? nullptr
	                                                               : "has lost its manifest";
}

static bool install(struct linker *linker, const char *path)
{
	const char *problem = nullptr;
	const struct executable *executable = executable_open(linker->arena, path, &problem);

	if (executable)
		problem = find_fault(linker, executable);
	if (executable && !problem)
		return file_write(linker->arena, linker->diag, linker->paths->output,
		                  executable->bytes, executable->size, 0777);
	diag_error(linker->diag, IN_FILE(path), "the linker's output is unusable: it %s", problem);
	diag_note(linker->diag, "use GNU ld 2.36 or lld 14, or a later one");
	return false;
}

bool final_link(struct diag *diag, const struct graph *graph, const struct emitted *emitted,
                const struct final_paths *paths, unsigned jobs)
{
	struct arena *arena = graph->model->arena;
	struct linker linker = { arena, diag, graph, graph->programs.items[0].resolution->link,
		                 paths, false };
	/* Linking twice needs no strip for the target, and the two run at once. */
	const char *outputs[] = { paths->twin, paths->stripped };
	struct jobs *pending = jobs_new(arena, diag, jobs);
	struct words command = {};

	if (!make_command(&linker, emitted, &command))
		return false;
	for (size_t i = 0; i < COUNT_OF(outputs); i++) {
		struct task task = { .what = "the final link" };
		struct process *process = &task.process;

		process->folder = linker.first->line->folder;
		process->log = arena_printf(arena, "%s.log", outputs[i]);
		words_add_all(arena, &process->argv, &command);
		WORDS_ADD(arena, &process->argv, "-o", outputs[i], i ? "-s" : nullptr);
		jobs_add(pending, &task);
	}
	return jobs_run(pending) && install(&linker, outputs[1]);
}
