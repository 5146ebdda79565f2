#include "build/toolchain/probe.h"

#include "base/file.h"
#include "base/process.h"
#include "build/driver/arguments.h"

#include <stdint.h>
#include <string.h>

const char *probe_ask(struct probe *probe, const struct words *driver, const char *const *flags)
{
	struct region *region = probe->region;
	struct words target =
		arguments_select(region, &probe->config->cflags, KIND(TOOLCHAIN) | KIND(PROCESSOR));
	struct process process = {};

	words_add_all(region, &process.argv, driver);
	words_add_all(region, &process.argv, &target);
	words_add_list(region, &process.argv, flags);
	words_add(region, &process.environment, "LC_ALL=C");
	const char *kept = path_join(region, probe->folder, stamp_digest(region, &process.argv));
	const char *answer = probe->fresh ? file_read(region, kept, SIZE_MAX, nullptr) : nullptr;
	if (answer)
		return answer;
	process.trace = trace_new(region, path_join(region, probe->folder, "trace"));
	answer = process_output(region, probe->diag, probe->config->cc_place,
	                        "asking the compiler about itself", &process);
	stamp_add_trace(region, &probe->stamp, process.trace, probe->folder);
	return answer && file_write(region, probe->diag, kept, answer, strlen(answer), 0666)
	               ? answer
	               : nullptr;
}

static void read_commands(struct probe *probe, struct facts *facts)
{
	struct region *region = probe->region;

	for (char *rest = region_strdup(region, facts->commands), *line;
	     (line = strsep(&rest, "\n"));) {
		const char *driver = text_after(line, "COLLECT_GCC=");
		const char *specs = text_after(line, "Reading specs from ");
		struct words words = words_split(region, *line == ' ' ? line : "");
		const char *name = driver ? driver : words.count ? words.items[0] : nullptr;
		const char *part = name ? process_find(region, name) : specs;

		if (part && !probe->fresh)
			stamp_add(region, &probe->stamp, part);
		VEC_EACH (word, &words) {
			const char *folder = text_after(*word, "-L");

			if (folder && !*folder)
				folder = word[1];
			if (folder && !facts->libc &&
			    file_is_regular(path_join(region, folder, "libc.a")))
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
	facts->clang = probe_macro(probe->region, facts, "__clang__");
	const char *list = strstr(facts->macros, "<...> search starts here:\n");
	char *rest = region_strdup(probe->region, list ? list : "");
	strsep(&rest, "\n");
	while (rest && *rest == ' ')
		words_add(probe->region, &facts->headers, strsep(&rest, "\n") + 1);
	return true;
}

long probe_macro(struct region *region, const struct facts *facts, const char *name)
{
	const char *start = region_printf(region, "#define %s ", name);
	const char *found = strstr(facts->macros, start);

	return found ? strtol(found + strlen(start), nullptr, 0) : 0;
}

/* gcc's include-fixed has a folder named linux too, with a header or two. */
static bool has_kernel_headers(struct region *region, const char *root)
{
	return file_is_regular(path_join(region, root, "linux/version.h")) ||
	       file_is_regular(path_join(region, root, "asm/unistd.h"));
}

const char *probe_lend_kernel_headers(struct probe *probe, const struct words *roots)
{
	static const char *const names[] = { "linux", "asm", "asm-generic", "mtd",  "sound",
		                             "rdma",  "drm", "video",       "misc", "xen" };
	struct region *region = probe->region;
	const char *folder = path_join(region, probe->folder, "kernel-include");

	if (!file_make_folders(region, probe->diag, folder))
		return nullptr;
	for (size_t i = 0; !probe->fresh && i < COUNT_OF(names); i++) {
		VEC_EACH (root, roots) {
			const char *path = path_join(region, *root, names[i]);

			if (!file_is_folder(path) || !has_kernel_headers(region, *root))
				continue;
			if (!file_symlink(probe->diag, path, path_join(region, folder, names[i])))
				return nullptr;
			break;
		}
	}
	return folder;
}
