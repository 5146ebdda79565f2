#include "toolchain/probe.h"

#include "base/file.h"
#include "base/process.h"
#include "driver/arguments.h"

#include <stdint.h>
#include <string.h>

const char *probe_ask(struct probe *probe, const struct words *driver, const char *const *flags)
{
	struct arena *arena = probe->arena;
	struct words target =
		arguments_select(arena, &probe->config->cflags, KIND(TOOLCHAIN) | KIND(PROCESSOR));
	struct process process = {};

	words_add_all(arena, &process.argv, driver);
	words_add_all(arena, &process.argv, &target);
	words_add_list(arena, &process.argv, flags);
	words_add(arena, &process.environment, "LC_ALL=C");
	const char *kept = path_join(arena, probe->folder, stamp_digest(arena, &process.argv));
	const char *answer = probe->fresh ? file_read(arena, kept, SIZE_MAX, nullptr) : nullptr;
	if (answer)
		return answer;
	process.trace = trace_new(arena, path_join(arena, probe->folder, "trace"));
	answer = process_output(arena, probe->diag, probe->config->cc_place,
	                        "asking the compiler about itself", &process);
	stamp_add_trace(arena, &probe->stamp, process.trace, probe->folder);
	return answer && file_write(arena, probe->diag, kept, answer, strlen(answer), 0666)
	               ? answer
	               : nullptr;
}

static void read_commands(struct probe *probe, struct facts *facts)
{
	struct arena *arena = probe->arena;

	for (char *rest = arena_strdup(arena, facts->commands), *line;
	     (line = strsep(&rest, "\n"));) {
		const char *driver = text_after(line, "COLLECT_GCC=");
		const char *specs = text_after(line, "Reading specs from ");
		struct words words = words_split(arena, *line == ' ' ? line : "");
		const char *name = driver ? driver : words.count ? words.items[0] : nullptr;
		const char *part = name ? process_find(arena, name) : specs;

		if (part && !probe->fresh)
			stamp_add(arena, &probe->stamp, part);
		VEC_EACH (word, &words) {
			const char *folder = text_after(*word, "-L");

			if (folder && !*folder)
				folder = word[1];
			if (folder && !facts->libc &&
			    file_is_regular(path_join(arena, folder, "libc.a")))
				facts->libc = folder;
		}
	}
}

bool probe_facts(struct probe *probe, const struct words *driver, struct facts *facts)
{
	*facts = (struct facts){ .commands =
		                         PROBE_ASK(probe, driver, "-###", "-x", "c", "/dev/null") };
	if (!facts->commands ||
	    !(facts->macros = PROBE_ASK(probe, driver, "-E", "-dM", "-v", "-x", "c", "/dev/null")))
		return false;
	read_commands(probe, facts);
	facts->clang = probe_macro(probe->arena, facts, "__clang__");
	const char *list = strstr(facts->macros, "<...> search starts here:\n");
	char *rest = arena_strdup(probe->arena, list ? list : "");
	strsep(&rest, "\n");
	while (rest && *rest == ' ')
		words_add(probe->arena, &facts->headers, strsep(&rest, "\n") + 1);
	return true;
}

long probe_macro(struct arena *arena, const struct facts *facts, const char *name)
{
	const char *start = arena_printf(arena, "#define %s ", name);
	const char *found = strstr(facts->macros, start);

	return found ? strtol(found + strlen(start), nullptr, 0) : 0;
}

/* gcc's include-fixed has a folder named linux too, with a header or two. */
static bool has_kernel_headers(struct arena *arena, const char *root)
{
	return file_is_regular(path_join(arena, root, "linux/version.h")) ||
	       file_is_regular(path_join(arena, root, "asm/unistd.h"));
}

const char *probe_lend_kernel_headers(struct probe *probe, const struct words *roots)
{
	static const char *const names[] = { "linux", "asm", "asm-generic", "mtd",  "sound",
		                             "rdma",  "drm", "video",       "misc", "xen" };
	struct arena *arena = probe->arena;
	const char *folder = path_join(arena, probe->folder, "kernel-include");

	if (!file_make_folders(arena, probe->diag, folder))
		return nullptr;
	for (size_t i = 0; !probe->fresh && i < COUNT_OF(names); i++) {
		VEC_EACH (root, roots) {
			const char *path = path_join(arena, *root, names[i]);

			if (!file_is_folder(path) || !has_kernel_headers(arena, *root))
				continue;
			if (!file_symlink(probe->diag, path, path_join(arena, folder, names[i])))
				return nullptr;
			break;
		}
	}
	return folder;
}
